package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Works out what columns hold when a load leaves them out. */
public final class Defaults {
    private Defaults() {}

    /** Fails if a default does not fit its column. */
    public static void check(TableDefinition table) {
        table.columns().forEach(column -> value(column, Instant.EPOCH, ZoneOffset.UTC));
    }

    /** The default as a column of one row. */
    public static Column value(ColumnDefinition column, Instant now, ZoneId zone) {
        ColumnFiller filler = new ColumnFiller(column.type(), zone);
        String text = text(column, now, zone);
        if (column.type().holdsSets()) {
            if (column.defaultValue() != null
                    && !(column.defaultValue().equals(DefaultValue.BITMAP_EMPTY)
                            && column.type().equals(SqlType.BITMAP))) {
                throw new UserError(
                        "The %s column '%s' is empty by default, and takes no other default."
                                .formatted(column.type(), column.name()));
            }
            filler.addEmptySet();
        } else if (text == null) {
            filler.addNull();
        } else {
            String problem = filler.addText(text);
            if (problem != null) {
                throw new UserError(
                        "Invalid default for column '%s': '%s' %s."
                                .formatted(column.name(), text, problem));
            }
        }
        Column value = filler.build();
        RowProblems problems = new RowProblems(1);
        Conversion.checkUnsigned(column, value, problems);
        if (!problems.isEmpty()) {
            throw new UserError("Invalid default: " + problems.get(0) + ".");
        }
        return value;
    }

    /** The default as text that reads as the column's type, or null for NULL and the empty set. */
    public static @Nullable String text(ColumnDefinition column, Instant now, ZoneId zone) {
        DefaultValue value = column.defaultValue();
        if (value == null || column.type().holdsSets()) {
            return null;
        }
        SqlType type = column.type();
        return switch (value.kind()) {
            case LITERAL -> value.text();
            case BITMAP_EMPTY ->
                    throw new UserError(
                            "Only a BITMAP can have the default BITMAP_EMPTY, and '%s' is a %s."
                                    .formatted(column.name(), type));
            case CURRENT_DATE -> LocalDate.ofInstant(now, zone).toString();
            case CURRENT_TIMESTAMP ->
                    TimeText.formatDateTime(
                            TimeText.inZone(ChronoUnit.MICROS.between(Instant.EPOCH, now), zone),
                            type.kind() == SqlType.Kind.DATETIME ? type.size() : 0);
        };
    }
}
