package dev.mullion.store.load;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.text.NumberText;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Prints one value of a block as MySQL would. */
public final class ValueText {
    private ValueText() {}

    /** The value must not be NULL. */
    public static String of(Column column, int row, SqlType type) {
        if (type.kind() == SqlType.Kind.DECIMAL) {
            return decimal(column, row, type).toPlainString();
        }
        if (column instanceof BytesColumn bytes) {
            int start = bytes.start(row);
            return type.holdsText()
                    ? new String(bytes.data(), start, bytes.length(row), StandardCharsets.UTF_8)
                    : hex(bytes.data(), start, bytes.length(row));
        }
        long value = ((LongColumn) column).values()[row];
        return switch (type.kind()) {
            case FLOAT -> NumberText.format((float) Double.longBitsToDouble(value));
            case DOUBLE -> NumberText.format(Double.longBitsToDouble(value));
            case DATE -> TimeText.formatDate(value);
            case DATETIME -> TimeText.formatDateTime(value, type.size());
            case TIME -> TimeText.formatTime(value * 1000, type.size());
            default -> Long.toString(value);
        };
    }

    static BigDecimal decimal(Column column, int row, SqlType type) {
        return column instanceof BytesColumn wide
                ? new BigDecimal(Int128.read(wide.data(), wide.start(row)), type.scale())
                : BigDecimal.valueOf(((LongColumn) column).values()[row], type.scale());
    }

    static String hex(byte[] data, int start, int length) {
        return "0x" + HexFormat.of().withUpperCase().formatHex(data, start, start + length);
    }
}
