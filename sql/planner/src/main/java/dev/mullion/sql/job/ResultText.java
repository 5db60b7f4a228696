package dev.mullion.sql.job;

import dev.mullion.columnar.text.NumberText;
import dev.mullion.columnar.text.TimeText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Spells a scalar of {@link RowValues} as MySQL prints it. */
public final class ResultText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ResultText() {}

    public static String of(Object value, LogicalType type) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof Double number) {
            return NumberText.format(number);
        } else if (value instanceof Float number) {
            return NumberText.format(number);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof LocalDate date) {
            return TimeText.formatDate(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return TimeText.formatTime(micros(time), precision(type));
        } else if (value instanceof LocalDateTime moment) {
            long midnight = moment.toLocalDate().toEpochDay() * TimeText.MICROS_PER_DAY;
            return TimeText.formatDateTime(
                    midnight + micros(moment.toLocalTime()), precision(type));
        } else if (value instanceof byte[] bytes) {
            return "0x" + HEX.formatHex(bytes);
        }
        return value.toString();
    }

    private static long micros(LocalTime time) {
        return time.toNanoOfDay() / 1000;
    }

    private static int precision(LogicalType type) {
        return Math.min(TimeText.MAX_PRECISION, LogicalTypeChecks.getPrecision(type));
    }
}
