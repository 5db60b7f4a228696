package dev.mullion.sql.function;

import dev.mullion.sql.rel.Plans;
import dev.mullion.udf.functions.ArrayCast;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.types.logical.LogicalType;

/** Array literals, subscripts and casts, and the array functions whose types vary. */
public final class ArrayCalls {
    private ArrayCalls() {}

    static void register(FunctionTable table) {
        table.add("array", 0, FunctionTable.ANY, ArrayCalls::literal);
        table.binary("element_at", ArrayCalls::element);
        table.unary(
                "array_size size cardinality",
                (calls, value) ->
                        calls.flink(
                                SqlStdOperatorTable.CARDINALITY,
                                value.getType().getKeyType() != null
                                                || SqlTypeUtil.isMultiset(value.getType())
                                        ? value
                                        : array(calls, value)));
        table.unary(
                "reverse",
                (calls, value) ->
                        calls.kernel(
                                SqlTypeUtil.isArray(value.getType()) ? "array_reverse" : "reverse",
                                value));
        table.unary("array_sum", ArrayCalls::sum);
        table.unary(
                "array_avg",
                (calls, array) ->
                        FunctionTable.ALL.expand(
                                calls,
                                "/",
                                Family.of(Types.element(array(calls, array).getType()))
                                                == Family.DECIMAL
                                        ? sum(calls, array)
                                        : calls.kernel("array_double_sum", doubles(calls, array)),
                                calls.kernel("array_value_count", array)));
        table.unary(
                "array_product",
                (calls, array) -> calls.kernel("array_double_product", doubles(calls, array)));
    }

    /** The value, which must be an array. A bare NULL becomes one. */
    public static RexNode array(Calls calls, RexNode value) {
        RelDataType element =
                Family.of(value) == Family.NULL
                        ? calls.types.of(SqlTypeName.TINYINT)
                        : Types.element(value.getType());
        return calls.cast(value, calls.types.array(element));
    }

    /** Empty where the cast is not one to an array, or is left to Flink. */
    static Optional<RexNode> cast(Calls calls, RexNode value, RelDataType type) {
        if (!SqlTypeUtil.isArray(type)) {
            return Optional.empty();
        }
        RelDataType element = Types.element(type);
        if (value.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR)) {
            return Optional.of(of(calls, element, ((RexCall) value).getOperands()));
        }
        if (value instanceof RexCall call && call.getOperator().getName().equals("$empty_array")) {
            return Optional.of(of(calls, element, List.of()));
        }
        if (SqlTypeUtil.isArray(value.getType()) && sameValues(calls, value.getType(), type)) {
            return Optional.of(
                    Plans.declared(
                            calls.builder,
                            value,
                            calls.types.nullable(type, value.getType().isNullable())));
        }
        LogicalType from = FlinkTypeFactory.toLogicalType(value.getType());
        LogicalType to = FlinkTypeFactory.toLogicalType(type);
        boolean convertible =
                Family.of(value) == Family.STRING
                        || (SqlTypeUtil.isArray(value.getType()) && ArrayCast.supports(from));
        return convertible && ArrayCast.supports(to)
                ? Optional.of(
                        calls.function(
                                "cast_to_" + Types.name(type),
                                new ArrayCast(
                                        from,
                                        to,
                                        calls.session().getTableConfig().getLocalTimeZone()),
                                type,
                                List.of(value)))
                : Optional.empty();
    }

    private static boolean sameValues(Calls calls, RelDataType from, RelDataType to) {
        if (SqlTypeUtil.isArray(from) && SqlTypeUtil.isArray(to)) {
            return sameValues(calls, Types.element(from), Types.element(to));
        }
        return calls.types.same(from, to)
                || (Family.of(from) == Family.STRING && calls.types.same(to, calls.types.string()));
    }

    private static RexNode literal(Calls calls, List<RexNode> elements) {
        return of(
                calls,
                new Conditionals(calls).commonType(RexUtil.types(elements), calls.types::common),
                elements);
    }

    private static RexNode of(Calls calls, RelDataType element, List<RexNode> elements) {
        RelDataType type = calls.types.array(element);
        return elements.isEmpty()
                ? calls.kernel("empty_array", type, calls.text(Types.name(element)))
                : calls.builder.makeCall(
                        type,
                        FlinkSqlOperatorTable.ARRAY_VALUE_CONSTRUCTOR,
                        elements.stream().map(each -> calls.cast(each, element)).toList());
    }

    /** A negative index counts from the end, and one out of range gives NULL. */
    private static RexNode element(Calls calls, RexNode collection, RexNode key) {
        RelDataType keyType = collection.getType().getKeyType();
        return keyType == null
                ? calls.kernel("array_element", collection, key)
                : calls.flink(SqlStdOperatorTable.ITEM, collection, calls.cast(key, keyType));
    }

    private static RexNode sum(Calls calls, RexNode array) {
        RelDataType element = Types.element(array(calls, array).getType());
        if (Family.of(element) != Family.INTEGER && Family.of(element) != Family.DECIMAL) {
            return calls.kernel("array_double_sum", doubles(calls, array));
        }
        RexNode exact =
                calls.kernel(
                        "array_exact_sum",
                        calls.types.decimal(Types.MAX_DIGITS, Types.scale(element)),
                        array);
        return Family.of(element) == Family.INTEGER ? calls.kernel("whole_part", exact) : exact;
    }

    private static RexNode doubles(Calls calls, RexNode array) {
        return calls.cast(
                array(calls, array), calls.types.array(calls.types.of(SqlTypeName.DOUBLE)));
    }
}
