package dev.mullion.sql.function;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.functions.CheckedArithmetic;
import dev.mullion.udf.functions.CodePointOrder;
import dev.mullion.udf.functions.Conversions;
import dev.mullion.udf.functions.ExactMath;
import dev.mullion.udf.functions.FloatOrder;
import dev.mullion.udf.functions.Kernel;
import dev.mullion.udf.functions.MullionModule;
import dev.mullion.udf.functions.TimeZones;
import dev.mullion.udf.functions.ValueType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.FunctionIdentifier;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.planner.calcite.FlinkContext;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.jspecify.annotations.Nullable;

/** Builds the row expressions of one statement, from Flink's operators and our kernels. */
final class Calls {
    private static final Map<String, Kernel> INTERNAL =
            Kernel.allOf(
                    CheckedArithmetic.class,
                    ExactMath.class,
                    Conversions.class,
                    CodePointOrder.class,
                    FloatOrder.class,
                    TimeZones.class);

    final Types types;
    final RexBuilder builder;
    private final RelOptCluster cluster;
    private final FlinkContext session;
    private final Instant started = Instant.now();

    Calls(RelOptCluster cluster) {
        this.cluster = cluster;
        this.builder = cluster.getRexBuilder();
        this.types = new Types(ShortcutUtils.unwrapTypeFactory(cluster));
        this.session = ShortcutUtils.unwrapContext(cluster);
    }

    RelOptCluster cluster() {
        return cluster;
    }

    FlinkContext session() {
        return session;
    }

    /** When the statement began, on the session's clock. */
    LocalDateTime started() {
        return LocalDateTime.ofInstant(started, session.getTableConfig().getLocalTimeZone());
    }

    RexNode zone() {
        return text(session.getTableConfig().getLocalTimeZone().getId());
    }

    RexNode text(String text) {
        return constant(text, types.string());
    }

    RexNode integer(int value) {
        return constant(value, types.of(SqlTypeName.INTEGER));
    }

    RexNode constant(@Nullable Object value, RelDataType type) {
        return Constants.literal(builder, value, type).orElseThrow();
    }

    RexNode cast(RexNode value, RelDataType type) {
        return new Casts(this).cast(value, type);
    }

    RexNode cast(RexNode value, SqlTypeName type) {
        return cast(value, types.of(type));
    }

    RexNode toText(RexNode value) {
        return Family.of(value) == Family.STRING ? value : cast(value, types.string());
    }

    /** One of Flink's operators, which derives its own type. */
    RexNode flink(SqlOperator operator, RexNode... operands) {
        return builder.makeCall(operator, operands);
    }

    /** One of Flink's operators that is NULL just when an operand is. */
    RexNode flink(SqlOperator operator, RelDataType type, List<RexNode> operands) {
        return builder.makeCall(
                types.nullable(
                        type,
                        operands.stream().anyMatch(operand -> operand.getType().isNullable())),
                operator,
                operands);
    }

    /** CASE WHEN condition THEN result ELSE otherwise END, for two values of one type. */
    RexNode choose(RexNode condition, RexNode result, RexNode otherwise) {
        if (condition instanceof RexLiteral) {
            return condition.isAlwaysTrue() ? result : otherwise;
        }
        RelDataType type =
                types.nullable(
                        result.getType(),
                        result.getType().isNullable() || otherwise.getType().isNullable());
        return builder.makeCall(
                type, SqlStdOperatorTable.CASE, List.of(condition, result, otherwise));
    }

    RexNode kernel(String name, RexNode... arguments) {
        return kernel(name, types.of(find(name).resultType()), arguments);
    }

    /** Calls a kernel, casting the arguments to its parameters. Constants are computed at once. */
    RexNode kernel(String name, RelDataType result, RexNode... arguments) {
        Kernel kernel = find(name);
        List<ValueType> parameters =
                kernel.signatures().stream()
                        .filter(signature -> signature.size() == arguments.length)
                        .findFirst()
                        .orElseThrow();
        List<RexNode> operands =
                IntStream.range(0, arguments.length)
                        .mapToObj(i -> argument(arguments[i], parameters.get(i)))
                        .toList();
        Kernel bound =
                kernel.bind(
                        FlinkTypeFactory.toLogicalType(result),
                        operands.stream()
                                .map(
                                        operand ->
                                                FlinkTypeFactory.toLogicalType(operand.getType())
                                                        .copy(true))
                                .toList());
        return fold(bound, result, operands)
                .orElseGet(() -> function(name, bound, result, operands));
    }

    RexNode function(
            String name, ScalarFunction function, RelDataType result, List<RexNode> operands) {
        // The $ keeps Flink's push-down from taking this for its own function of that name.
        SqlOperator operator =
                BridgingSqlFunction.of(
                        cluster,
                        ContextResolvedFunction.permanent(
                                FunctionIdentifier.of("$" + name), function));
        return builder.makeCall(types.nullable(result, true), operator, operands);
    }

    SqlAggFunction aggregate(String name, FunctionDefinition function) {
        return BridgingSqlAggFunction.of(
                session,
                ShortcutUtils.unwrapTypeFactory(cluster),
                ContextResolvedFunction.permanent(FunctionIdentifier.of("$" + name), function));
    }

    private Optional<RexNode> fold(Kernel kernel, RelDataType result, List<RexNode> operands) {
        if (operands.stream().anyMatch(RexUtil::isNull)) {
            return Optional.of(constant(null, result));
        }
        if (!operands.stream().allMatch(RexLiteral.class::isInstance)) {
            return Optional.empty();
        }
        try {
            return Constants.literal(
                    builder,
                    kernel.eval(
                            operands.stream()
                                    .map(operand -> Constants.value((RexLiteral) operand))
                                    .toArray()),
                    result);
        } catch (UserError onlyIfReached) {
            // The call may lie in a branch of CASE that no row takes.
            return Optional.empty();
        }
    }

    private RexNode argument(RexNode value, ValueType parameter) {
        RelDataType type = value.getType();
        Family family = Family.of(value);
        return switch (parameter) {
            case STRING, UTF8 -> toText(value);
            case DECIMAL ->
                    family == Family.DECIMAL
                            ? value
                            : cast(
                                    value,
                                    family == Family.INTEGER
                                            ? types.decimal(Types.digits(type), 0)
                                            : types.of(parameter.sqlType()));
            case DATETIME ->
                    cast(
                            value,
                            types.datetime(
                                    family.hasDate()
                                            ? Types.fractionDigits(type)
                                            : TimeText.MAX_PRECISION));
            case TIME -> family == Family.TIME ? value : cast(value, types.of(parameter.sqlType()));
            default -> cast(value, types.of(parameter.sqlType()));
        };
    }

    static Kernel find(String name) {
        return requireNonNull(INTERNAL.getOrDefault(name, MullionModule.FUNCTIONS.get(name)), name);
    }
}
