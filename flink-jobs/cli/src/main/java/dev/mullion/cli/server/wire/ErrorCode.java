package dev.mullion.cli.server.wire;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's error numbers and SQL states. A statement's failure is a message with no code, so the
 * kinds that programs tell apart are recognised by their wording.
 */
public enum ErrorCode {
    TOO_MANY_CONNECTIONS(1040, "08004"),
    BAD_HANDSHAKE(1043, "08S01"),
    LOGIN_DENIED(1045, "28000"),
    UNKNOWN_COMMAND(1047, "08S01"),
    SHUTDOWN(1053, "08S01"),
    EMPTY_QUERY(1065, "42000"),
    PACKET_TOO_LARGE(1153, "08S01"),
    PACKETS_OUT_OF_ORDER(1156, "08S01"),
    WRONG_ARGUMENTS(1210, "HY000"),
    UNKNOWN_STATEMENT(1243, "HY000"),
    INVALID_TEXT(1300, "HY000"),
    TOO_MANY_PARAMETERS(1390, "HY000"),
    NO_CURSOR(1421, "HY000"),
    TOO_MANY_STATEMENTS(1461, "42000"),
    MALFORMED_PACKET(1835, "HY000"),
    TLS_REQUIRED(3159, "HY000"),
    IDLE(4031, "HY000"),

    SYNTAX(1064, "42000", "Syntax error|SQL parse failed"),
    DENIED(1142, "42000", "Access denied"),
    UNKNOWN_DATABASE(1049, "42000", "Unknown database"),
    UNKNOWN_TABLE(1146, "42S02", "Unknown table '"),
    UNKNOWN_COLUMN(1054, "42S22", "Unknown column"),
    UNKNOWN_FUNCTION(1305, "42000", "Unknown (table )?function"),
    UNKNOWN_VARIABLE(1193, "HY000", "Unknown system variable"),
    UNKNOWN_CONNECTION(1094, "HY000", "Unknown connection"),
    WRONG_VALUE_FOR_VARIABLE(1231, "42000", "Cannot set '"),
    DATABASE_EXISTS(1007, "HY000", "Database '.*' already exists"),
    TABLE_EXISTS(1050, "42S01", "Table '.*' already exists"),
    VALUE_COUNT(1136, "21S01", "Column count doesn't match"),
    SUBQUERY_ROWS(1242, "21000", "A subquery that is used as a value returned"),
    CANCELLED(1317, "70100", "The statement was cancelled"),
    TIMEOUT(3024, "HY000", "The statement ran longer than"),
    OUT_OF_MEMORY(
            1041,
            "HY000",
            "The statement (ran out of memory|is longer than|has more than .* words)"),
    NOT_ROLLED_BACK(1196, "HY000", "Nothing was rolled back"),
    READ_ONLY(1792, "25006", "The transaction is READ ONLY"),
    LOCAL_FILES_OFF(3948, "42000", "The client sends no files"),
    NOT_NULL(1048, "23000", ".*' is NOT NULL, but"),
    TOO_LONG(1406, "22001", ".*in column '.*is too long for"),
    OUT_OF_RANGE(1264, "22003", ".*in column '.*out of range"),
    WRONG_VALUE(1366, "22007", ".*in column '"),
    OVERFLOW(1690, "22003", ".*(out of range|overflow)"),
    AMBIGUOUS(1052, "23000", ".* is ambiguous"),
    NOT_SUPPORTED(1235, "42000", ".* (is|are) not supported"),
    OTHER(1105, "HY000");

    /** Keeps the patterns quick, whatever a message quotes. */
    private static final int MATCHED_CHARS = 400;

    private final int number;
    private final String state;
    private final @Nullable String wording;

    ErrorCode(int number, String state) {
        this(number, state, null);
    }

    ErrorCode(int number, String state, @Nullable String wording) {
        this.number = number;
        this.state = state;
        this.wording = wording;
    }

    public static ErrorCode of(UserError error) {
        String message = Positions.unplaced(error);
        String start = message.substring(0, Math.min(message.length(), MATCHED_CHARS));
        return Arrays.stream(values())
                .filter(
                        code ->
                                code.wording != null
                                        && Pattern.compile(code.wording, Pattern.DOTALL)
                                                .matcher(start)
                                                .lookingAt())
                .findFirst()
                .orElse(OTHER);
    }

    public Refusal refuse(String message) {
        return new Refusal(this, message);
    }

    /** Clients keep only so much of a message, and some fail on more. */
    public Packet packet(String message) {
        return new Packet()
                .int1(0xFF)
                .int2(number)
                .rest("#" + state)
                .rest(message.substring(0, Math.min(message.length(), 2000)));
    }

    /** Whether the two sides no longer agree on where they are in the conversation. */
    public boolean endsConnection() {
        return this == PACKET_TOO_LARGE
                || this == PACKETS_OUT_OF_ORDER
                || this == LOGIN_DENIED
                || this == SHUTDOWN
                || this == IDLE;
    }
}
