package dev.mullion.sql.function;

import dev.mullion.sql.access.Access;
import dev.mullion.sql.statement.Client;
import dev.mullion.sql.statement.Variables;
import dev.mullion.store.account.Login;
import dev.mullion.udf.functions.Library;
import dev.mullion.udf.kernel.Kernel;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Our kernels under their SQL names, and Flink's functions with Doris's implicit casts. */
final class ScalarCalls {

    /** A function that is no more than its kernel. */
    record KernelCall(Kernel kernel) implements FunctionTable.Expansion {
        @Override
        public RexNode expand(Calls calls, List<RexNode> arguments) {
            return calls.kernel(kernel.name(), arguments.toArray(RexNode[]::new));
        }
    }

    private ScalarCalls() {}

    static void register(FunctionTable table) {
        Library.PUBLIC.forEach(
                (name, kernel) ->
                        table.add(
                                name,
                                kernel.leastArguments(),
                                kernel.mostArguments(),
                                new KernelCall(kernel)));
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
        table.add(
                "e",
                0,
                0,
                (calls, none) -> calls.constant(Math.E, calls.types.of(SqlTypeName.DOUBLE)));
        table.binary(
                "$once",
                (calls, value, name) -> calls.once(value, RexConstants.text(name).orElseThrow()));
        table.add(
                "rand random",
                0,
                1,
                (calls, all) ->
                        calls.flink(
                                FlinkSqlOperatorTable.RAND,
                                all.stream()
                                        .map(seed -> calls.cast(seed, SqlTypeName.INTEGER))
                                        .toArray(RexNode[]::new)));
        onText(table, "concat", 1, FunctionTable.ANY, FlinkSqlOperatorTable.CONCAT_FUNCTION);
        table.add("concat_ws", 2, FunctionTable.ANY, ScalarCalls::concatWithSeparator);
        // Doris and Flink both have this name, each for its own type.
        table.unary(
                "bitmap_cardinality",
                (calls, bitmap) ->
                        Family.of(bitmap) != Family.OTHER
                                ? calls.kernel("bitmap_count", bitmap)
                                : calls.flink(
                                        BridgingSqlFunction.of(
                                                calls.cluster(),
                                                BuiltInFunctionDefinitions.BITMAP_CARDINALITY),
                                        bitmap));
        table.add("format", 2, FunctionTable.ANY, ScalarCalls::format);
        table.unary(
                "money_format",
                (calls, value) -> calls.kernel("format_round", value, calls.integer(2)));
        table.unary(
                "$to_json",
                (calls, value) ->
                        calls.kernel(
                                Family.of(value) == Family.STRING
                                        ? "json_parse_error_to_null"
                                        : "to_json",
                                value));
        onText(table, "sha1 sha", 1, 1, FlinkSqlOperatorTable.SHA1);
        onText(table, "initcap", 1, 1, SqlStdOperatorTable.INITCAP);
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
        ofLogin(table, "current_user", login -> login.name().host(), "%");
        ofLogin(table, "user session_user system_user", Login::clientHost, "localhost");
        table.add(
                "connection_id",
                0,
                0,
                (calls, none) -> {
                    calls.noteSession();
                    return calls.constant(
                            BigDecimal.valueOf(Client.current().map(Client::id).orElse(0L)),
                            calls.types.of(SqlTypeName.BIGINT));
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
    }

    private static void onText(
            FunctionTable table, String names, int least, int most, SqlOperator operator) {
        table.add(names, least, most, (calls, all) -> onText(calls, operator, all));
    }

    private static RexNode onText(Calls calls, SqlOperator operator, List<RexNode> arguments) {
        return calls.flink(
                operator, calls.types.string(), arguments.stream().map(calls::toText).toList());
    }

    /** An array stands for its elements. */
    private static RexNode concatWithSeparator(Calls calls, List<RexNode> all) {
        return all.size() == 2 && SqlTypeUtil.isArray(all.get(1).getType())
                ? calls.kernel("array_join", all.get(1), all.get(0))
                : onText(calls, FlinkSqlOperatorTable.CONCAT_WS, all);
    }

    /** MySQL's takes a number and its decimals, and Doris's a template and its values. */
    private static RexNode format(Calls calls, List<RexNode> all) {
        boolean number =
                all.size() == 2
                        && (Family.of(all.get(0)).isNumeric()
                                || RexConstants.text(all.get(0))
                                        .filter(text -> text.matches("[-+.\\d]+"))
                                        .isPresent());
        return calls.kernel(number ? "format_round" : "format", all.toArray(RexNode[]::new));
    }

    /** The user's name and a host. Whoever needed no login is root, on this machine. */
    private static void ofLogin(
            FunctionTable table, String names, Function<Login, String> host, String ownersHost) {
        table.add(
                names,
                0,
                0,
                (calls, none) -> {
                    calls.noteSession();
                    return calls.text(
                            Access.of(calls.session().getCatalogManager())
                                    .login()
                                    .map(login -> login.name().user() + "@" + host.apply(login))
                                    .orElse("root@" + ownersHost));
                });
    }
}
