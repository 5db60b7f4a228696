package dev.mullion.store.definition;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One column as the user declared it.
 *
 * @param defaultValue null for no default, which is also what DEFAULT NULL means
 * @param comment empty for none
 * @param collation null for the table's
 * @param unsigned null unless the column was declared UNSIGNED
 * @param aggregation null unless it is a value column of an AGGREGATE table
 */
public record ColumnDefinition(
        String name,
        SqlType type,
        boolean nullable,
        @Nullable DefaultValue defaultValue,
        String comment,
        @Nullable String collation,
        @Nullable Unsigned unsigned,
        @Nullable AggregateWord aggregation)
        implements Serializable {

    /** A column with no aggregation word. */
    public ColumnDefinition(
            String name,
            SqlType type,
            boolean nullable,
            @Nullable DefaultValue defaultValue,
            String comment,
            @Nullable String collation,
            @Nullable Unsigned unsigned) {
        this(name, type, nullable, defaultValue, comment, collation, unsigned, null);
    }

    /** A nullable column with nothing else declared. */
    public static ColumnDefinition of(String name, SqlType type) {
        return new ColumnDefinition(name, type, true, null, "", null, null);
    }

    /** The type as DESC shows it. */
    public String declaredType() {
        if (unsigned == null) {
            return type.toString();
        }
        return (unsigned == Unsigned.FRACTION
                        ? type.toString()
                        : unsigned.name().toLowerCase(Locale.ROOT))
                + " unsigned";
    }

    public ColumnDefinition notNull() {
        return new ColumnDefinition(
                name, type, false, defaultValue, comment, collation, unsigned, aggregation);
    }

    public ColumnDefinition withDefault(DefaultValue value) {
        return new ColumnDefinition(
                name, type, nullable, value, comment, collation, unsigned, aggregation);
    }

    public ColumnDefinition withName(String value) {
        return new ColumnDefinition(
                value, type, nullable, defaultValue, comment, collation, unsigned, aggregation);
    }

    public ColumnDefinition withComment(String text) {
        return new ColumnDefinition(
                name, type, nullable, defaultValue, text, collation, unsigned, aggregation);
    }

    public ColumnDefinition withCollation(@Nullable String value) {
        return new ColumnDefinition(
                name, type, nullable, defaultValue, comment, value, unsigned, aggregation);
    }

    public ColumnDefinition withAggregation(@Nullable AggregateWord word) {
        return new ColumnDefinition(
                name, type, nullable, defaultValue, comment, collation, unsigned, word);
    }
}
