package dev.mullion.udf.aggregates;

import dev.mullion.columnar.join.Rows;
import dev.mullion.udf.rows.SortableBytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Data Factory's ranks. Rows tie if their arguments are equal, or with none, if the frame says so.
 */
public final class RunningRank extends RunningFunction<Long, RunningRank.Ranks>
        implements SpecializedFunction {
    private static final long serialVersionUID = 1;

    private final Kind kind;
    private final List<SortableBytes> encoders;

    enum Kind {
        ROW_NUMBER("rowNumber"),
        RANK("rank"),
        DENSE_RANK("denseRank");

        private final String sqlName;

        Kind(String sqlName) {
            this.sqlName = sqlName;
        }
    }

    /** The last row's rank and arguments. */
    public static final class Ranks extends Rows {
        public long rank;
        public byte[] key = {};
    }

    RunningRank(Kind kind) {
        this(kind, List.of());
    }

    private RunningRank(Kind kind, List<SortableBytes> encoders) {
        super(kind.sqlName);
        this.kind = kind;
        this.encoders = encoders;
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        List<LogicalType> types =
                context.getCallContext().getArgumentDataTypes().stream()
                        .map(DataType::getLogicalType)
                        .toList();
        if (!types.stream().allMatch(SortableBytes::supports)) {
            throw refusal("cannot compare values of the types " + types + ".");
        }
        return new RunningRank(kind, types.stream().map(SortableBytes::new).toList());
    }

    @Override
    public Ranks createAccumulator() {
        return new Ranks();
    }

    public void accumulate(Ranks ranks, @Nullable Object... arguments) {
        if (kind == Kind.ROW_NUMBER) {
            enterAlone(ranks);
            ranks.rank = ranks.count;
            return;
        }
        boolean ties = enter(ranks);
        if (arguments.length > 0) {
            byte[] key = keyOf(arguments);
            boolean same = Arrays.equals(key, ranks.key);
            if (ties && !same) {
                throw refusal(
                        "met rows that tie in ORDER BY but differ in its arguments. Order by those, with no frame.");
            }
            ties = same;
            ranks.key = key;
        } else if (frame() != FlinkFrame.RUNNING_RANGE) {
            throw refusal(
                    "cannot see which rows tie in this frame. Give it the ORDER BY columns as arguments.");
        }
        if (!ties) {
            ranks.rank = kind == Kind.RANK ? ranks.count : ranks.rank + 1;
        }
    }

    @Override
    public Long getValue(Ranks ranks) {
        read(ranks);
        return ranks.rank;
    }

    private byte[] keyOf(@Nullable Object[] arguments) {
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        for (int i = 0; i < arguments.length; i++) {
            key.writeBytes(
                    Objects.requireNonNullElse(encoders.get(i).eval(arguments[i]), new byte[1]));
        }
        return key.toByteArray();
    }

    /** A bare {@code rank()} is left to Flink's own. */
    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        ArgumentTypeStrategy internal = new AnyInternal();
        InputTypeStrategy keys = InputTypeStrategies.varyingSequence(internal, internal);
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        switch (kind) {
                            case ROW_NUMBER -> InputTypeStrategies.NO_ARGS;
                            case RANK -> keys;
                            case DENSE_RANK ->
                                    InputTypeStrategies.or(InputTypeStrategies.NO_ARGS, keys);
                        })
                .accumulatorTypeStrategy(
                        TypeStrategies.explicit(factory.createDataType(Ranks.class)))
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.BIGINT()))
                .build();
    }

    private record AnyInternal() implements ArgumentTypeStrategy {
        @Override
        public Optional<DataType> inferArgumentType(
                CallContext call, int index, boolean throwOnFailure) {
            return Optional.of(call.getArgumentDataTypes().get(index).toInternal());
        }

        @Override
        public Signature.Argument getExpectedArgument(FunctionDefinition function, int index) {
            return Signature.Argument.ofGroup("ANY");
        }
    }
}
