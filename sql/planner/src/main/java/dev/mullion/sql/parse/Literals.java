package dev.mullion.sql.parse;

import dev.mullion.columnar.text.TimeText;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.LiteralContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.StringLiteralContext;
import dev.mullion.sql.grammar.MullionParser.UnaryContext;
import dev.mullion.sql.grammar.MullionParser.ValueContext;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.Optional;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.flink.table.planner.utils.TimestampStringUtils;
import org.apache.flink.table.types.logical.DecimalType;
import org.jspecify.annotations.Nullable;

/** The values of literals. */
public final class Literals {
    /**
     * A literal's value: null, String, BigDecimal, Double, Boolean or byte[]. That of a parameter
     * may also be a LocalDate or LocalDateTime.
     */
    public record Constant(@Nullable Object value) {}

    private Literals() {}

    /** The value of an expression that is just a literal, perhaps with a sign. */
    public static Optional<Constant> constant(ExpressionContext expression) {
        return expression instanceof PlainContext plain
                ? constant(plain.value())
                : Optional.empty();
    }

    static Optional<Constant> constant(ValueContext value) {
        if (value instanceof StringLiteralContext string) {
            String text = Names.text(string.getStop());
            boolean binary = string.getStart().getText().equalsIgnoreCase("_binary");
            return Optional.of(new Constant(binary ? text.getBytes(StandardCharsets.UTF_8) : text));
        }
        if (value instanceof LiteralContext literal) {
            return Optional.of(new Constant(value(literal.token)));
        }
        if (value instanceof UnaryContext unary
                && unary.DASH() != null
                && unary.value() instanceof LiteralContext literal) {
            Object operand = value(literal.token);
            if (operand instanceof BigDecimal exact) {
                return Optional.of(new Constant(exact.negate()));
            }
            if (operand instanceof Double approximate) {
                return Optional.of(new Constant(-approximate));
            }
        }
        return Optional.empty();
    }

    /** The node of a literal's or a variable's value. */
    static SqlNode node(@Nullable Object value, SqlParserPos position) {
        if (value == null) {
            return SqlLiteral.createNull(position);
        }
        if (value instanceof Boolean truth) {
            return SqlLiteral.createBoolean(truth, position);
        }
        if (value instanceof byte[] bytes) {
            return SqlLiteral.createBinaryString(bytes, position);
        }
        // Calcite has no literal in the year 0.
        if (value instanceof Temporal time && time.get(ChronoField.YEAR) == 0) {
            return SqlLiteral.createCharString(time.toString().replace('T', ' '), position);
        }
        if (value instanceof LocalDate date) {
            return SqlLiteral.createDate(
                    DateString.fromDaysSinceEpoch((int) date.toEpochDay()), position);
        }
        if (value instanceof LocalDateTime time) {
            return SqlLiteral.createTimestamp(
                    SqlTypeName.TIMESTAMP,
                    TimestampStringUtils.fromLocalDateTime(time),
                    time.get(ChronoField.NANO_OF_SECOND) == 0 ? 0 : TimeText.MAX_PRECISION,
                    position);
        }
        return value instanceof Number number
                ? number(number, position)
                : SqlLiteral.createCharString(value.toString(), position);
    }

    private static SqlNode number(Number number, SqlParserPos position) {
        BigDecimal exact = new BigDecimal(number.toString());
        String digits = exact.abs().toPlainString();
        boolean approximate =
                number instanceof Double
                        || number instanceof Float
                        || Math.max(exact.precision(), exact.scale()) > DecimalType.MAX_PRECISION;
        // Calcite would count the zero before the point as a digit.
        SqlNumericLiteral magnitude =
                approximate
                        ? SqlLiteral.createApproxNumeric(exact.abs().toString(), position)
                        : SqlLiteral.createExactNumeric(
                                digits.replaceFirst("^0\\.", "."), position);
        return exact.signum() < 0 ? SqlLiteral.createNegative(magnitude, position) : magnitude;
    }

    private static @Nullable Object value(Token token) {
        return switch (token.getType()) {
            case MullionLexer.NULL -> null;
            case MullionLexer.PARAMETER -> Parameters.value(token);
            case MullionLexer.TRUE -> true;
            case MullionLexer.FALSE -> false;
            case MullionLexer.HEX_STRING -> hex(token.getText().substring(2).replace("'", ""));
            case MullionLexer.BIT_STRING ->
                    new BigDecimal(
                            new BigInteger(token.getText().substring(2).replace("'", ""), 2));
            default -> number(token);
        };
    }

    private static Number number(Token token) {
        double approximate = Double.parseDouble(token.getText());
        if (Double.isInfinite(approximate)) {
            throw Positions.error(token, "This number is too large for a DOUBLE.");
        }
        boolean exact =
                token.getType() != MullionLexer.DOUBLE_NUMBER
                        && token.getText().length() <= 4 * DecimalType.MAX_PRECISION;
        return exact ? new BigDecimal(token.getText()) : Double.valueOf(approximate);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
    }
}
