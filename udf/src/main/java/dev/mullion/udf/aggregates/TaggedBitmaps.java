package dev.mullion.udf.aggregates;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.TagExpression;
import dev.mullion.columnar.aggregate.TagFormula;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of a bitmap, its tag, and either tag values or a formula of them. Flink shows an
 * aggregate its constants only with each row, so the formula is kept in the accumulator.
 */
public final class TaggedBitmaps extends SetFunction {
    private static final long serialVersionUID = 1;
    private static final int FIRST_VALUE = 2;

    private final boolean takesFormula;
    private transient @Nullable Map<String, TagExpression> parsed;

    TaggedBitmaps(boolean takesFormula, DataType result) {
        super(TagFormula.intersection(1), result, ObjectTypes.BITMAP, DataTypes.INT());
        this.takesFormula = takesFormula;
    }

    @Override
    public void accumulate(Partial partial, @Nullable Object... arguments) {
        if (arguments[1] == null) {
            return;
        }
        String tag = String.valueOf(arguments[1]);
        List<@Nullable String> values =
                Arrays.stream(arguments)
                        .skip(FIRST_VALUE)
                        .<@Nullable String>map(value -> Objects.toString(value, null))
                        .toList();
        if (partial.setting.isEmpty()) {
            partial.setting =
                    takesFormula
                            ? Objects.toString(values.get(0), "")
                            : IntStream.range(0, values.size())
                                    .mapToObj(Integer::toString)
                                    .collect(Collectors.joining("&"));
        } else if (takesFormula && !partial.setting.equals(values.get(0))) {
            throw new UserError(
                    "The formula of tags must be a constant, but was '"
                            + partial.setting
                            + "' and then '"
                            + values.get(0)
                            + "'.");
        }
        List<? extends @Nullable String> tags =
                takesFormula ? parse(partial.setting).tags() : values;
        for (int number = 0; number < tags.size(); number++) {
            if (tag.equals(tags.get(number))) {
                super.accumulate(partial, arguments[0], number);
            }
        }
    }

    @Override
    Aggregation set(Partial partial) {
        return parse(partial.setting).formula();
    }

    @Override
    InputTypeStrategy inputs() {
        return InputTypeStrategies.or(
                takesFormula
                        ? new InputTypeStrategy[] {
                            formulaOver(DataTypes.STRING()), formulaOver(DataTypes.BIGINT())
                        }
                        : new InputTypeStrategy[] {
                            valuesOf(DataTypes.STRING()),
                            valuesOf(DataTypes.BIGINT()),
                            valuesOf(DataTypes.DATE())
                        });
    }

    private static InputTypeStrategy formulaOver(DataType tag) {
        return InputTypeStrategies.sequence(
                internal(ObjectTypes.BITMAP), internal(tag), internal(DataTypes.STRING()));
    }

    private static InputTypeStrategy valuesOf(DataType tag) {
        return InputTypeStrategies.varyingSequence(
                internal(ObjectTypes.BITMAP), internal(tag), internal(tag), internal(tag));
    }

    private TagExpression parse(String formula) {
        if (parsed == null) {
            parsed = new HashMap<>();
        }
        return parsed.computeIfAbsent(formula, TagExpression::parse);
    }
}
