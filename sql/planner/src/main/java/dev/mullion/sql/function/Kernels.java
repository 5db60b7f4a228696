package dev.mullion.sql.function;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.functions.Library;
import dev.mullion.udf.kernel.BoundKernel;
import dev.mullion.udf.kernel.ConstantKernel;
import dev.mullion.udf.kernel.Kernel;
import dev.mullion.udf.kernel.Overload;
import dev.mullion.udf.kernel.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Builds the call of a kernel: picks its method, casts its arguments, and folds constants. */
public record Kernels(Calls calls) {
    /** These read times from text themselves, and do not know the session's zone. */
    private static final Set<String> READ_TIMES =
            Set.of("hour", "minute", "second", "time_to_sec", "timediff");

    /** With no type given for the result, it has the method's own. */
    RexNode call(String name, @Nullable RelDataType wanted, List<RexNode> arguments) {
        Kernel kernel =
                requireNonNull(Library.INTERNAL.getOrDefault(name, Library.PUBLIC.get(name)), name);
        Overload method =
                kernel.overload(logicalTypes(arguments))
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "%s() does not take %d arguments."
                                                        .formatted(name, arguments.size())));
        RelDataType element = elementType(method, arguments);
        List<RexNode> operands =
                IntStream.range(0, arguments.size())
                        .mapToObj(i -> argument(arguments.get(i), method.parameter(i), element))
                        .map(value -> READ_TIMES.contains(name) ? inZone(value) : value)
                        .toList();
        RelDataType result = wanted != null ? wanted : type(method.result(), element);
        if (!method.takesNull() && operands.stream().anyMatch(RexUtil::isNull)) {
            return calls.constant(null, result);
        }
        BoundKernel bound =
                kernel.bind(FlinkTypeFactory.toLogicalType(result), logicalTypes(operands));
        // JSON stays a call until the functions around it have seen that it is JSON.
        if (Family.of(result) == Family.OBJECT
                || Family.of(result) == Family.OTHER
                || kernel.returnsJson()) {
            boolean constant = operands.stream().allMatch(Kernels::isConstant);
            return calls.function(
                    name,
                    constant ? new ConstantKernel(bound, operands.toString()) : bound,
                    result,
                    operands);
        }
        return fold(name, bound, result, operands)
                .orElseGet(() -> calls.function(name, bound, result, operands));
    }

    public static List<LogicalType> logicalTypes(List<RexNode> values) {
        return values.stream()
                .map(value -> FlinkTypeFactory.toLogicalType(value.getType()))
                .toList();
    }

    private RexNode inZone(RexNode value) {
        return Family.of(value) == Family.STRING
                ? calls.kernel("text_in_zone", calls.zone(), value)
                : value;
    }

    private Optional<RexNode> fold(
            String name, BoundKernel kernel, RelDataType result, List<RexNode> operands) {
        if (!operands.stream().allMatch(RexLiteral.class::isInstance)) {
            return Optional.empty();
        }
        try {
            Object value =
                    kernel.eval(
                            operands.stream()
                                    .map(operand -> RexConstants.value((RexLiteral) operand))
                                    .toArray());
            if (!RexConstants.isUnfit(value, result)) {
                return RexConstants.literal(calls.builder, value, result);
            }
            // With such operands the optimizer does not take the call for a constant.
            List<RexNode> hidden =
                    operands.stream().map(operand -> calls.once(operand, "")).toList();
            return Optional.of(
                    calls.function(
                            name, new ConstantKernel(kernel, operands.toString()), result, hidden));
        } catch (UserError onlyIfReached) {
            // The call may lie in a branch of CASE that no row takes.
            return Optional.empty();
        }
    }

    /** The type in which the elements of all the arrays and all the single elements meet. */
    private RelDataType elementType(Overload method, List<RexNode> arguments) {
        List<RelDataType> types = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            RelDataType type = arguments.get(i).getType();
            if (method.parameter(i) == ValueType.ELEMENT) {
                types.add(type);
            } else if (method.parameter(i) == ValueType.ARRAY && Family.of(type) != Family.NULL) {
                types.add(Types.element(type));
            }
        }
        return new Conditionals(calls).commonType(types, calls.types::common);
    }

    /** Calcite would also count a subquery's parameter or a window function. */
    private static boolean isConstant(RexNode value) {
        return value instanceof RexCall call
                ? (call.getOperator() instanceof BridgingSqlFunction
                                || call.isA(SqlKind.CAST)
                                || call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR))
                        && call.getOperator().isDeterministic()
                        && call.getOperands().stream().allMatch(Kernels::isConstant)
                : value instanceof RexLiteral;
    }

    public static RexNode asJson(Calls calls, RexNode value) {
        return isJson(value) ? value : calls.kernel("to_json", value);
    }

    private static boolean isJson(RexNode value) {
        return value instanceof RexCall call
                && Optional.of(call.getOperator().getName())
                        .filter(name -> name.startsWith("$"))
                        .map(name -> Library.PUBLIC.get(name.substring(1)))
                        .filter(Kernel::returnsJson)
                        .isPresent();
    }

    private RelDataType type(ValueType kind, RelDataType element) {
        return switch (kind) {
            case ARRAY -> calls.types.array(element);
            case ELEMENT -> element;
            default -> calls.types.of(kind.sqlType());
        };
    }

    private RexNode argument(RexNode value, ValueType parameter, RelDataType element) {
        Types types = calls.types;
        RelDataType type = value.getType();
        Family family = Family.of(value);
        if (parameter == ValueType.JSON) {
            return asJson(calls, value);
        }
        if (parameter.isText()) {
            return family == Family.BINARY && calls.awaitsCollations()
                    ? CollationMarks.collated(
                            calls,
                            value,
                            new Coercibility(Coercibility.Strength.COLUMN, Collation.BINARY))
                    : calls.toText(value);
        }
        return switch (parameter) {
            case DECIMAL ->
                    family == Family.DECIMAL
                            ? value
                            : calls.cast(
                                    value,
                                    family == Family.INTEGER
                                            ? types.decimal(Types.digits(type), 0)
                                            : type(parameter, element));
            case DATETIME ->
                    calls.cast(
                            value,
                            types.datetime(
                                    family.hasDate()
                                            ? Types.fractionDigits(type)
                                            : TimeText.MAX_PRECISION));
            case ANY -> {
                ObjectRules.refuse(type, "written as text");
                yield family == Family.DATETIME
                        ? calls.cast(value, types.datetime(type.getPrecision()))
                        : family == Family.NULL ? calls.toText(value) : value;
            }
            case BIGINT_ARRAY, STRING_ARRAY ->
                    calls.cast(ArrayCalls.array(calls, value), type(parameter, element));
            case TIME ->
                    family == Family.TIME ? value : calls.cast(value, type(parameter, element));
            default -> calls.cast(value, type(parameter, element));
        };
    }
}
