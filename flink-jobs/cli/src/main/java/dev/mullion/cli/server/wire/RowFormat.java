package dev.mullion.cli.server.wire;

import dev.mullion.cli.output.Cells;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a result's rows are written: as text, or in binary for a prepared statement. */
public enum RowFormat {
    TEXT {
        @Override
        public Packet write(Packet row, List<Field> fields, @Nullable Object[] values) {
            for (int i = 0; i < values.length; i++) {
                Object value = values[i];
                if (value == null) {
                    row.int1(NULL);
                } else {
                    text(row, fields.get(i), value);
                }
            }
            return row;
        }
    },

    BINARY {
        @Override
        public Packet write(Packet row, List<Field> fields, @Nullable Object[] values) {
            byte[] nulls = new byte[(values.length + RESERVED_BITS + 7) / 8];
            for (int i = 0; i < values.length; i++) {
                if (values[i] == null) {
                    nulls[(i + RESERVED_BITS) / 8] |= (byte) (1 << ((i + RESERVED_BITS) % 8));
                }
            }
            row.int1(0).rest(nulls);
            for (int i = 0; i < values.length; i++) {
                Object value = values[i];
                if (value != null) {
                    binary(row, fields.get(i), value);
                }
            }
            return row;
        }
    };

    private static final int NULL = 0xFB;
    private static final int RESERVED_BITS = 2;

    public abstract Packet write(Packet row, List<Field> fields, @Nullable Object[] values);

    private static Packet text(Packet row, Field field, Object value) {
        if (value instanceof String text) {
            return row.counted(text);
        } else if (value instanceof Long || value instanceof Integer) {
            return row.counted(value.toString());
        }
        return value instanceof byte[] bytes
                ? row.counted(bytes)
                : row.counted(Objects.requireNonNull(Cells.text(value, field.type)));
    }

    private static Packet binary(Packet row, Field field, Object value) {
        FieldType type = field.wireType();
        return switch (type) {
            case TINY, SHORT, LONG, LONGLONG ->
                    row.integer(
                            value instanceof Boolean truth
                                    ? (truth ? 1 : 0)
                                    : ((Number) value).longValue(),
                            type.integerWidth());
            case FLOAT -> row.integer(Float.floatToIntBits(((Number) value).floatValue()), 4);
            case DOUBLE -> row.integer(Double.doubleToLongBits(((Number) value).doubleValue()), 8);
            case DATE -> date(row.int1(4), (LocalDate) value);
            case DATETIME -> {
                LocalDateTime moment = (LocalDateTime) value;
                yield time(
                        date(
                                row.int1(micros(moment.toLocalTime()) == 0 ? 7 : 11),
                                moment.toLocalDate()),
                        moment.toLocalTime());
            }
            case TIME -> {
                LocalTime time = (LocalTime) value;
                // A sign and a number of days come first.
                yield time(row.int1(micros(time) == 0 ? 8 : 12).integer(0, 5), time);
            }
            default -> text(row, field, value);
        };
    }

    private static Packet date(Packet row, LocalDate date) {
        return row.int2(date.getYear()).int1(date.getMonthValue()).int1(date.getDayOfMonth());
    }

    private static Packet time(Packet row, LocalTime time) {
        row.int1(time.getHour()).int1(time.getMinute()).int1(time.getSecond());
        return micros(time) == 0 ? row : row.integer(micros(time), 4);
    }

    private static int micros(LocalTime time) {
        return time.get(ChronoField.MICRO_OF_SECOND);
    }
}
