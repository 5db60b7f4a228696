package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.values.SqlValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Doris's format(), whose fields are those of Python's str.format. */
public final class Templates {
    private static final Pattern FIELD =
            Pattern.compile(
                    "\\{\\{|}}|\\{(?<index>\\d{1,4})?(?::(?:(?<fill>[^{}])?(?<align>[<>^]))?(?<sign>[-+ ])?"
                            + "(?<zero>0)?(?<width>\\d{1,4})?(?:\\.(?<precision>\\d{1,3}))?(?<type>[sdfegxXob])?)?}|[{}]");

    private Templates() {}

    public static String format(String template, SqlValue... values) {
        Matcher field = FIELD.matcher(template);
        StringBuilder text = new StringBuilder();
        int next = 0;
        while (field.find()) {
            String found = field.group();
            if (found.equals("{{") || found.equals("}}")) {
                field.appendReplacement(text, found.substring(1));
                continue;
            }
            int index = field.group("index") == null ? next++ : number(field, "index", 0);
            if (found.length() == 1 || index >= values.length) {
                throw new UserError(
                        "The format '%s' has %s. Write fields such as {}, {0} or {:8.2f}, one for each value."
                                .formatted(
                                        template,
                                        found.length() == 1
                                                ? "a field that is not understood"
                                                : "more fields than values"));
            }
            field.appendReplacement(text, "");
            text.append(padded(field, values[index]));
        }
        return field.appendTail(text).toString();
    }

    private static String padded(Matcher field, SqlValue value) {
        boolean numeric = value.type().is(LogicalTypeFamily.NUMERIC);
        String text = spelled(field, value, numeric);
        if (numeric && !text.startsWith("-") && group(field, "sign", "-").matches("[+ ]")) {
            text = field.group("sign") + text;
        }
        int missing =
                Math.max(0, number(field, "width", 0) - text.codePointCount(0, text.length()));
        if (numeric && field.group("zero") != null && field.group("align") == null) {
            int sign = Character.isLetterOrDigit(text.charAt(0)) ? 0 : 1;
            return text.substring(0, sign) + "0".repeat(missing) + text.substring(sign);
        }
        int before =
                switch (group(field, "align", numeric ? ">" : "<")) {
                    case ">" -> missing;
                    case "^" -> missing / 2;
                    default -> 0;
                };
        String fill = group(field, "fill", " ");
        return fill.repeat(before) + text + fill.repeat(missing - before);
    }

    private static String spelled(Matcher field, SqlValue value, boolean numeric) {
        String text = value.text();
        boolean precise = field.group("precision") != null;
        String type = group(field, "type", numeric && precise ? "g" : "s");
        if (type.equals("s")) {
            int kept =
                    Math.min(
                            number(field, "precision", Integer.MAX_VALUE),
                            text.codePointCount(0, text.length()));
            return text.substring(0, text.offsetByCodePoints(0, kept));
        }
        if (!(type.matches("[feg]")
                ? numeric
                : value.type().is(LogicalTypeFamily.INTEGER_NUMERIC))) {
            throw new UserError(
                    "The field %s does not suit the value '%s'. Use {} for any value."
                            .formatted(field.group(), text));
        }
        if (value.value() instanceof Number number && !Double.isFinite(number.doubleValue())) {
            return text;
        }
        BigDecimal number =
                value.value() instanceof Double binary
                        ? new BigDecimal(binary)
                        : new BigDecimal(text);
        int precision = number(field, "precision", 6);
        return switch (type) {
            case "f" -> number.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
            case "e" -> scientific(number, precision);
            case "g" -> general(number, Math.max(1, precision));
            case "x" -> number.toBigInteger().toString(16);
            case "X" -> number.toBigInteger().toString(16).toUpperCase(Locale.ROOT);
            case "o" -> number.toBigInteger().toString(8);
            case "b" -> number.toBigInteger().toString(2);
            default -> text;
        };
    }

    private static String scientific(BigDecimal number, int decimals) {
        BigDecimal rounded = number.round(new MathContext(decimals + 1, RoundingMode.HALF_EVEN));
        return String.format(Locale.US, "%." + decimals + "e", rounded.stripTrailingZeros());
    }

    private static String general(BigDecimal number, int digits) {
        BigDecimal rounded =
                number.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent < -4 || exponent >= digits
                ? scientific(rounded, rounded.precision() - 1)
                : rounded.toPlainString();
    }

    private static String group(Matcher field, String name, String absent) {
        return Objects.requireNonNullElse(field.group(name), absent);
    }

    private static int number(Matcher field, String name, int absent) {
        return Integer.parseInt(group(field, name, String.valueOf(absent)));
    }
}
