package dev.mullion.sql.function;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.statement.Variables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Our kernels under their SQL names, and Flink's functions with Doris's implicit casts. */
final class Scalars {
    private static final Map<String, String> SYNONYMS =
            Map.ofEntries(
                    entry("substr", "substring mid"),
                    entry("left", "strleft"),
                    entry("right", "strright"),
                    entry("length", "octet_length"),
                    entry("char_length", "character_length"),
                    entry("day", "dayofmonth"),
                    entry("pow", "power"),
                    entry("regexp", "regexp_like"),
                    entry("locate", "position"),
                    entry("bitmap_and_not", "bitmap_andnot bitmap_not"),
                    entry("bitmap_and_not_count", "bitmap_andnot_count"));

    private Scalars() {}

    static void register(FunctionTable table) {
        Kernels.PUBLIC.forEach(
                (name, kernel) ->
                        table.add(
                                name + " " + SYNONYMS.getOrDefault(name, ""),
                                kernel.leastArguments(),
                                kernel.mostArguments(),
                                (calls, all) -> calls.kernel(name, all.toArray(RexNode[]::new))));
        for (SqlOperator operator :
                List.of(
                        SqlStdOperatorTable.EXP,
                        SqlStdOperatorTable.SIN,
                        SqlStdOperatorTable.COS,
                        SqlStdOperatorTable.TAN,
                        SqlStdOperatorTable.COT,
                        SqlStdOperatorTable.ATAN,
                        SqlStdOperatorTable.DEGREES,
                        SqlStdOperatorTable.RADIANS)) {
            table.unary(
                    operator.getName().toLowerCase(Locale.ROOT),
                    (calls, x) -> calls.flink(operator, calls.cast(x, SqlTypeName.DOUBLE)));
        }
        table.add(
                "pi",
                0,
                0,
                (calls, none) -> calls.constant(Math.PI, calls.types.of(SqlTypeName.DOUBLE)));
        onText(table, "concat", 1, FunctionTable.ANY, FlinkSqlOperatorTable.CONCAT_FUNCTION);
        onText(table, "concat_ws", 2, FunctionTable.ANY, FlinkSqlOperatorTable.CONCAT_WS);
        onText(table, "upper ucase", 1, 1, SqlStdOperatorTable.UPPER);
        onText(table, "lower lcase", 1, 1, SqlStdOperatorTable.LOWER);
        onText(table, "md5", 1, 1, FlinkSqlOperatorTable.MD5);
        table.unary(
                "hex",
                (calls, value) ->
                        Family.of(value).isNumeric()
                                ? calls.flink(
                                        FlinkSqlOperatorTable.HEX,
                                        calls.cast(value, SqlTypeName.BIGINT))
                                : calls.kernel("hex", value));
        table.add(
                "database schema",
                0,
                0,
                (calls, none) -> {
                    calls.noteSession();
                    return calls.constant(
                            calls.session().getCatalogManager().getCurrentDatabase(),
                            calls.types.string());
                });
        table.add(
                "version",
                0,
                0,
                (calls, none) ->
                        calls.text(
                                String.valueOf(
                                        Variables.value(
                                                calls.session().getTableConfig(), "@@version"))));
        table.add(
                "array",
                1,
                FunctionTable.ANY,
                (calls, all) ->
                        calls.builder.makeCall(
                                FlinkSqlOperatorTable.ARRAY_VALUE_CONSTRUCTOR,
                                new Conditionals(calls).unify(all)));
        table.binary("element_at", Scalars::element);
        table.unary(
                "array_size size",
                (calls, collection) ->
                        calls.flink(
                                SqlStdOperatorTable.CARDINALITY, checkedCollection(collection)));
    }

    private static void onText(
            FunctionTable table, String names, int least, int most, SqlOperator operator) {
        table.add(
                names,
                least,
                most,
                (calls, all) ->
                        calls.flink(
                                operator,
                                calls.types.string(),
                                all.stream().map(calls::toText).toList()));
    }

    /** A negative index counts from the end, and one out of range gives NULL. */
    private static RexNode element(Calls calls, RexNode collection, RexNode key) {
        RelDataType keyType = checkedCollection(collection).getType().getKeyType();
        if (keyType != null) {
            return calls.flink(SqlStdOperatorTable.ITEM, collection, calls.cast(key, keyType));
        }
        RexNode index = calls.cast(key, SqlTypeName.INTEGER);
        RexNode fromEnd =
                calls.flink(
                        SqlStdOperatorTable.PLUS,
                        calls.flink(
                                SqlStdOperatorTable.PLUS,
                                calls.flink(SqlStdOperatorTable.CARDINALITY, collection),
                                index),
                        calls.integer(1));
        RexNode position =
                calls.choose(
                        calls.flink(SqlStdOperatorTable.LESS_THAN, index, calls.integer(0)),
                        fromEnd,
                        index);
        RexNode valid =
                calls.choose(
                        calls.flink(SqlStdOperatorTable.GREATER_THAN, position, calls.integer(0)),
                        position,
                        calls.integer(Integer.MAX_VALUE));
        // Flink takes the result to be as nullable as the elements are.
        RelDataType elements =
                calls.types.nullable(requireNonNull(collection.getType().getComponentType()), true);
        RelDataType arrays =
                calls.types.nullable(
                        calls.builder.getTypeFactory().createArrayType(elements, -1),
                        collection.getType().isNullable());
        return calls.flink(
                SqlStdOperatorTable.ITEM, Plans.declared(calls.builder, collection, arrays), valid);
    }

    private static RexNode checkedCollection(RexNode value) {
        if (!SqlTypeUtil.isArray(value.getType()) && !SqlTypeUtil.isMap(value.getType())) {
            throw new UserError(
                    "An array or a map is needed here, not " + Types.name(value.getType()) + ".");
        }
        return value;
    }
}
