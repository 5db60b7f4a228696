package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.ColumnFiller;
import dev.mullion.store.load.LongRange;
import dev.mullion.store.load.ValueText;
import dev.mullion.store.scan.Scalars;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Translates between the values of partition columns as users write them and {@link Bounds}. */
public final class PartitionValues {
    private PartitionValues() {}

    /**
     * One value of a RANGE bound. The least value of the column's type gives {@link Bounds#MIN}.
     */
    public static long bound(ColumnDefinition column, String text) {
        long value = ((LongColumn) parse(column, text)).values()[0];
        return value == LongRange.of(column.type()).min() ? Bounds.MIN : value;
    }

    /** A value of a RANGE bound as text that {@link #bound} reads, or the word MAXVALUE. */
    public static String text(SqlType type, long bound) {
        long value = Math.max(bound, LongRange.of(type).min());
        return bound == Bounds.MAX
                ? "MAXVALUE"
                : ValueText.of(new LongColumn(new long[] {value}, null), 0, type);
    }

    /** One value of a LIST, in the one spelling that {@link Bounds#values} holds. */
    public static @Nullable String listed(ColumnDefinition column, @Nullable String text) {
        return text == null ? null : ValueText.of(parse(column, text), 0, column.type());
    }

    /** A value of a LIST as a {@linkplain Scalars scalar}. */
    static @Nullable Object scalar(ColumnDefinition column, @Nullable String text) {
        return text == null
                ? null
                : Scalars.get(parse(column, text), 0, column.type().columnType());
    }

    /** The time that a value of a DATE or DATETIME column stands for. */
    public static LocalDateTime toTime(SqlType type, long value) {
        return type.kind() == SqlType.Kind.DATE
                ? LocalDate.ofEpochDay(value).atStartOfDay()
                : LocalDate.EPOCH.atStartOfDay().plus(value, ChronoUnit.MICROS);
    }

    /** A time as a bound of a DATE or DATETIME column. One beyond the type's range is unbounded. */
    public static long fromTime(SqlType type, LocalDateTime time) {
        LongRange range = LongRange.of(type);
        if (!time.isAfter(toTime(type, range.min()))) {
            return Bounds.MIN;
        }
        if (time.isAfter(toTime(type, range.max()))) {
            return Bounds.MAX;
        }
        return type.kind() == SqlType.Kind.DATE
                ? time.toLocalDate().toEpochDay()
                : time.toEpochSecond(ZoneOffset.UTC) * TimeText.MICROS_PER_SECOND
                        + time.get(ChronoField.MICRO_OF_SECOND);
    }

    private static Column parse(ColumnDefinition column, String text) {
        ColumnFiller filler = new ColumnFiller(column.type(), ZoneOffset.UTC);
        String problem = filler.addText(text);
        if (problem != null) {
            throw new UserError(
                    "Invalid partition value for column '%s': '%s' %s."
                            .formatted(column.name(), text, problem));
        }
        return filler.build();
    }
}
