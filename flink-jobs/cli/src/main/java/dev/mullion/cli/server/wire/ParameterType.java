package dev.mullion.cli.server.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.columnar.text.NumberText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values that a client binds to one marker, as the values of literals. */
public final class ParameterType {
    private static final int UNSIGNED = 0x80;
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})([eE][-+]?\\d{1,2})?");

    private final FieldType type;
    private final boolean unsigned;

    public ParameterType(Payload description) {
        type = FieldType.of(description.int1());
        unsigned = (description.int1() & UNSIGNED) != 0;
    }

    public @Nullable Object read(Payload values) {
        int width = type.integerWidth();
        if (width > 0) {
            long bits = values.integer(width);
            int unused = Long.SIZE - 8 * width;
            return unsigned
                    ? new BigDecimal(Long.toUnsignedString(bits))
                    : BigDecimal.valueOf(bits << unused >> unused);
        }
        return switch (type) {
            case NULL -> null;
            case FLOAT -> {
                float number = Float.intBitsToFloat((int) values.integer(4));
                yield finite(
                        Float.isFinite(number)
                                ? Double.parseDouble(NumberText.format(number))
                                : number);
            }
            case DOUBLE -> finite(Double.longBitsToDouble(values.integer(8)));
            case DATE -> moment(new Payload(values.counted())).toLocalDate();
            case DATETIME, TIMESTAMP -> moment(new Payload(values.counted()));
            case TIME -> time(new Payload(values.counted()));
            default -> of(values.counted());
        };
    }

    /** The value of a string of bytes, which may have come ahead of the others. */
    public Object of(byte[] bytes) {
        return switch (type) {
            case DECIMAL, NEWDECIMAL -> decimal(new String(bytes, US_ASCII));
            case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB, BIT, GEOMETRY -> bytes;
            // Some drivers send bytes as a string.
            default -> Utf8.decode(bytes).<Object>map(text -> text).orElse(bytes);
        };
    }

    private static Double finite(double number) {
        if (!Double.isFinite(number)) {
            throw ErrorCode.WRONG_ARGUMENTS.refuse("A parameter cannot be " + number + ".");
        }
        return number;
    }

    private static BigDecimal decimal(String text) {
        if (!DECIMAL.matcher(text).matches()) {
            throw ErrorCode.WRONG_ARGUMENTS.refuse(
                    "The DECIMAL parameter '" + text + "' is not a number, or is too long.");
        }
        BigDecimal number = new BigDecimal(text);
        return number.setScale(Math.max(0, number.scale()));
    }

    /** The parts that are zero may be left off from the end. */
    private static LocalDateTime moment(Payload parts) {
        try {
            LocalDate date =
                    LocalDate.of((int) next(parts, 2), (int) next(parts, 1), (int) next(parts, 1));
            if (date.getYear() > 9999) {
                throw new DateTimeException("Years run to 9999");
            }
            return date.atTime(
                    (int) next(parts, 1),
                    (int) next(parts, 1),
                    (int) next(parts, 1),
                    (int) Math.min(Integer.MAX_VALUE, next(parts, 4) * 1000));
        } catch (DateTimeException invalid) {
            throw ErrorCode.WRONG_ARGUMENTS.refuse(
                    "A parameter is no valid date. " + invalid.getMessage() + ".");
        }
    }

    private static String time(Payload parts) {
        String sign = next(parts, 1) == 0 ? "" : "-";
        String whole =
                String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d",
                        sign,
                        24 * next(parts, 4) + next(parts, 1),
                        next(parts, 1),
                        next(parts, 1));
        return parts.hasMore()
                ? whole + String.format(Locale.ROOT, ".%06d", next(parts, 4))
                : whole;
    }

    private static long next(Payload parts, int width) {
        return parts.hasMore() ? parts.integer(width) : 0;
    }
}
