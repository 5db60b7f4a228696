package dev.mullion.connector.source;

import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Filter.Operator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * Derives from a condition a filter that every matching row satisfies. What it does not understand
 * becomes {@link Filter#none}, which rules nothing out.
 */
final class Filters {
    private static final Map<FunctionDefinition, Operator> OPERATORS =
            Map.of(
                    BuiltInFunctionDefinitions.EQUALS, Operator.EQUAL,
                    BuiltInFunctionDefinitions.LESS_THAN, Operator.LESS,
                    BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL, Operator.AT_MOST,
                    BuiltInFunctionDefinitions.GREATER_THAN, Operator.GREATER,
                    BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL, Operator.AT_LEAST);

    private final List<ColumnDefinition> columns;
    private final List<String> names;

    Filters(List<ColumnDefinition> columns) {
        this.columns = columns;
        names = columns.stream().map(ColumnDefinition::name).toList();
    }

    Filter convert(ResolvedExpression condition) {
        if (!(condition instanceof CallExpression call)) {
            return Filter.none();
        }
        FunctionDefinition function = call.getFunctionDefinition();
        List<ResolvedExpression> operands = call.getResolvedChildren();
        if (function.equals(BuiltInFunctionDefinitions.AND)) {
            return new Filter.And(operands.stream().map(this::convert).toList());
        }
        if (function.equals(BuiltInFunctionDefinitions.OR)) {
            return new Filter.Or(operands.stream().map(this::convert).toList());
        }
        if (operands.size() == 1 && operands.get(0) instanceof FieldReferenceExpression field) {
            return nullTest(function, names.indexOf(field.getName()));
        }
        Operator operator = OPERATORS.get(function);
        if (operator == null) {
            return Filter.none();
        }
        return operands.get(0) instanceof FieldReferenceExpression
                ? compare(operands.get(0), operator, operands.get(1))
                : compare(operands.get(1), mirrored(operator), operands.get(0));
    }

    private static Filter nullTest(FunctionDefinition function, int position) {
        if (function.equals(BuiltInFunctionDefinitions.IS_NULL)) {
            return new Filter.IsNull(position);
        }
        return function.equals(BuiltInFunctionDefinitions.IS_NOT_NULL)
                ? new Filter.IsNotNull(position)
                : Filter.none();
    }

    private Filter compare(ResolvedExpression left, Operator operator, ResolvedExpression right) {
        if (!(left instanceof FieldReferenceExpression field)
                || !(right instanceof ValueLiteralExpression literal)) {
            return Filter.none();
        }
        int position = names.indexOf(field.getName());
        SqlType type = columns.get(position).type();
        if (type.kind() == SqlType.Kind.FLOAT || type.kind() == SqlType.Kind.DOUBLE) {
            return number(literal, LogicalTypeFamily.NUMERIC)
                    .map(value -> near(position, operator, value.doubleValue()))
                    .orElse(Filter.none());
        }
        return scalar(type, literal)
                .<Filter>map(value -> new Filter.Comparison(position, operator, value))
                .orElse(Filter.none());
    }

    /** Leaves a float's worth of slack, as the plan may compare at either precision. */
    private static Filter near(int position, Operator operator, double value) {
        if (!Float.isFinite((float) value)) {
            return Filter.none();
        }
        Filter above =
                new Filter.Comparison(
                        position, Operator.AT_LEAST, (double) Math.nextDown((float) value));
        Filter below =
                new Filter.Comparison(
                        position, Operator.AT_MOST, (double) Math.nextUp((float) value));
        return switch (operator) {
            case EQUAL -> new Filter.And(List.of(above, below));
            case LESS, AT_MOST -> below;
            case GREATER, AT_LEAST -> above;
        };
    }

    /** The literal in the column's encoding, if it is exactly one of the column's values. */
    private static Optional<?> scalar(SqlType type, ValueLiteralExpression literal) {
        return switch (type.kind()) {
            case BOOLEAN -> literal.getValueAs(Boolean.class).map(flag -> flag ? 1L : 0L);
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
                    number(literal, LogicalTypeFamily.EXACT_NUMERIC)
                            .flatMap(value -> unscaled(new BigDecimal(value.toString()), type));
            case DATE -> literal.getValueAs(LocalDate.class).map(LocalDate::toEpochDay);
            case DATETIME ->
                    literal.getValueAs(LocalDateTime.class)
                            .filter(time -> time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0)
                            .map(Filters::micros);
            case CHAR, VARCHAR, STRING ->
                    literal.getValueAs(String.class)
                            .map(text -> text.getBytes(StandardCharsets.UTF_8));
            default -> Optional.empty();
        };
    }

    private static Optional<Number> number(
            ValueLiteralExpression literal, LogicalTypeFamily family) {
        return literal.getOutputDataType().getLogicalType().is(family)
                ? literal.getValueAs(Number.class)
                : Optional.empty();
    }

    private static Optional<Object> unscaled(BigDecimal value, SqlType type) {
        BigDecimal shifted = value.movePointRight(type.scale());
        if (shifted.stripTrailingZeros().scale() > 0
                || (type.kind() == SqlType.Kind.DECIMAL && shifted.precision() > type.size())) {
            return Optional.empty();
        }
        BigInteger whole = shifted.toBigInteger();
        if (!type.columnType().isLong()) {
            return Optional.of(Int128.toBytes(whole));
        }
        return whole.bitLength() < Long.SIZE ? Optional.of(whole.longValue()) : Optional.empty();
    }

    private static long micros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * TimeText.MICROS_PER_SECOND
                + time.get(ChronoField.MICRO_OF_SECOND);
    }

    private static Operator mirrored(Operator operator) {
        return switch (operator) {
            case EQUAL -> Operator.EQUAL;
            case LESS -> Operator.GREATER;
            case AT_MOST -> Operator.AT_LEAST;
            case GREATER -> Operator.LESS;
            case AT_LEAST -> Operator.AT_MOST;
        };
    }
}
