package dev.mullion.sql.statement;

import static dev.mullion.sql.statement.Variable.require;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.parse.SqlText;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;

/** The system variables that concern a network connection, and those that drivers ask about. */
public final class ClientVariables {
    public static final String VERSION = "8.0.33-Mullion";

    public static final ConfigOption<Boolean> AUTOCOMMIT =
            Variable.key("autocommit").booleanType().defaultValue(true);

    /** Seconds without a command. */
    public static final ConfigOption<Long> WAIT_TIMEOUT =
            Variable.key("wait_timeout").longType().defaultValue(28_800L);

    /** Seconds without a byte of a file that was asked for. */
    public static final ConfigOption<Long> READ_TIMEOUT =
            Variable.key("net_read_timeout").longType().defaultValue(600L);

    /** Seconds in which the client takes nothing of a result. */
    public static final ConfigOption<Long> WRITE_TIMEOUT =
            Variable.key("net_write_timeout").longType().defaultValue(600L);

    static final ConfigOption<Boolean> READ_ONLY =
            Variable.key("transaction_read_only").booleanType().defaultValue(false);
    static final ConfigOption<String> ISOLATION =
            Variable.key("transaction_isolation").stringType().defaultValue("READ-COMMITTED");

    private static final ConfigOption<Long> SELECT_LIMIT =
            Variable.key("sql_select_limit").longType().defaultValue(Long.MAX_VALUE);
    private static final long YEAR_SECONDS = 31_536_000;

    private ClientVariables() {}

    /** The most rows that a query returns: sql_select_limit, unless it has a LIMIT of its own. */
    public static long rowLimit(ReadableConfig config, String query) {
        long limit = config.get(SELECT_LIMIT);
        return limit == Long.MAX_VALUE || hasLimit(query) ? Long.MAX_VALUE : limit;
    }

    private static boolean hasLimit(String sql) {
        try {
            return SqlText.parse(sql) instanceof QueryStatementContext statement
                    && statement.query().limitClause() != null;
        } catch (UserError flinksOwn) {
            return false;
        }
    }

    static Stream<Variable> all() {
        return Stream.of(effective(), ofServer(), constant(), withoutEffect())
                .flatMap(group -> group);
    }

    static String isolation(String level) {
        return require(
                level.toUpperCase(Locale.ROOT),
                level.matches("(?i)READ-(UN)?COMMITTED|REPEATABLE-READ|SERIALIZABLE"),
                "Give READ-COMMITTED, READ-UNCOMMITTED, REPEATABLE-READ or SERIALIZABLE.");
    }

    private static Stream<Variable> effective() {
        return Stream.of(
                new Variable(
                        "autocommit",
                        AUTOCOMMIT,
                        config -> config.get(AUTOCOMMIT) ? 1L : 0L,
                        text ->
                                require(
                                        String.valueOf(Variable.truth(text)),
                                        Variable.truth(text) || Client.current().isPresent(),
                                        "Each statement commits by itself.")),
                Variable.flag("transaction_read_only", READ_ONLY),
                Variable.flag("tx_read_only", READ_ONLY),
                seconds("wait_timeout", WAIT_TIMEOUT),
                seconds("interactive_timeout", WAIT_TIMEOUT),
                seconds("net_read_timeout", READ_TIMEOUT),
                seconds("net_write_timeout", WRITE_TIMEOUT),
                new Variable(
                        "sql_select_limit",
                        SELECT_LIMIT,
                        config -> config.get(SELECT_LIMIT),
                        text ->
                                new BigInteger(
                                                require(
                                                        text,
                                                        text.matches("\\d{1,20}"),
                                                        "Give a whole number from 0 up."))
                                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                                        .toString()),
                new Variable(
                        "max_execution_time",
                        Variables.QUERY_TIMEOUT,
                        config -> 1000L * config.get(Variables.QUERY_TIMEOUT),
                        millis ->
                                String.valueOf(
                                        (Long.parseLong(
                                                                Variable.wholeNumber(
                                                                                0,
                                                                                Integer.MAX_VALUE)
                                                                        .apply(millis))
                                                        + 999)
                                                / 1000)));
    }

    private static Variable seconds(String name, ConfigOption<Long> option) {
        return new Variable(
                name, option, config -> config.get(option), Variable.wholeNumber(1, YEAR_SECONDS));
    }

    /** Each is 0 where there is no server. */
    private static Stream<Variable> ofServer() {
        return Stream.of(
                        "max_allowed_packet",
                        "max_connections",
                        "max_prepared_stmt_count",
                        "connect_timeout",
                        "port")
                .map(
                        name ->
                                new Variable(
                                        name,
                                        Variable.key(name).longType().noDefaultValue(),
                                        config ->
                                                Client.current()
                                                        .map(client -> client.limits().get(name))
                                                        .orElse(0L),
                                        text ->
                                                require(
                                                        text,
                                                        false,
                                                        "It is set when the server starts.")));
    }

    private static Stream<Variable> constant() {
        return Stream.of(
                Variable.fixed("auto_increment_increment", 1L),
                Variable.fixed("auto_increment_offset", 1L),
                Variable.fixed("character_set_filesystem", "binary"),
                Variable.fixed("character_set_system", "utf8mb4"),
                Variable.fixed("collation_database", "utf8mb4_0900_bin"),
                Variable.fixed("collation_server", "utf8mb4_0900_bin"),
                Variable.fixed("default_authentication_plugin", "mysql_native_password"),
                Variable.fixed("explicit_defaults_for_timestamp", 1L),
                Variable.fixed("have_ssl", "YES"),
                Variable.fixed("init_connect", ""),
                Variable.fixed("innodb_read_only", 0L),
                Variable.fixed("lc_messages", "en_US"),
                Variable.fixed("license", "Apache-2.0"),
                Variable.fixed("local_infile", 1L),
                Variable.fixed("lower_case_file_system", 0L),
                Variable.fixed("net_buffer_length", 16_384L),
                Variable.fixed("performance_schema", 0L),
                Variable.fixed("protocol_version", 10L),
                Variable.fixed("query_cache_size", 0L),
                Variable.fixed("query_cache_type", "OFF"),
                Variable.fixed("read_only", 0L),
                Variable.fixed("sql_auto_is_null", 0L),
                Variable.fixed("sql_quote_show_create", 1L),
                Variable.fixed("sql_safe_updates", 0L),
                Variable.fixed("version", VERSION),
                Variable.fixed("version_comment", "Mullion"),
                Variable.fixed("version_compile_machine", System.getProperty("os.arch")),
                Variable.fixed("version_compile_os", System.getProperty("os.name")));
    }

    private static Stream<Variable> withoutEffect() {
        return Stream.of(
                new Variable(
                        "transaction_isolation",
                        ISOLATION,
                        config -> config.get(ISOLATION),
                        ClientVariables::isolation),
                new Variable(
                        "tx_isolation",
                        ISOLATION,
                        config -> config.get(ISOLATION),
                        ClientVariables::isolation),
                Variable.number("group_concat_max_len", Integer.MAX_VALUE),
                Variable.number("information_schema_stats_expiry", 0),
                Variable.number("innodb_lock_wait_timeout", 50),
                Variable.number("lock_wait_timeout", YEAR_SECONDS),
                Variable.flag("sql_big_selects", true),
                Variable.text("session_track_system_variables", "", UnaryOperator.identity()));
    }
}
