package dev.mullion.store.definition;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One column of an index. Its source is a base column, an expression, or neither for COUNT(*).
 *
 * @param type the type of the source's values. Queries see {@link #readType}.
 * @param column the name of the base column that it copies or aggregates
 * @param expression SQL over the base's columns
 * @param aggregation null for a key, and for every column of an index that keeps duplicates
 * @param hidden whether it serves only the merge. Hidden columns come last.
 */
public record IndexColumn(
        String name,
        SqlType type,
        @Nullable String column,
        @Nullable String expression,
        @Nullable AggregateWord aggregation,
        boolean hidden)
        implements Serializable {

    public static IndexColumn of(
            String name, ColumnDefinition source, @Nullable AggregateWord aggregation) {
        return new IndexColumn(name, source.type(), source.name(), null, aggregation, false);
    }

    public static IndexColumn ofExpression(
            String name, SqlType type, String sql, @Nullable AggregateWord aggregation) {
        return new IndexColumn(name, type, null, sql, aggregation, false);
    }

    public static IndexColumn countOfRows(String name) {
        return new IndexColumn(name, SqlType.BIGINT, null, null, AggregateWord.COUNT, false);
    }

    public SqlType readType() {
        return aggregation == null ? type : aggregation.resultType(type);
    }

    /** Whether its source is this base column itself, in any case. */
    public boolean copies(@Nullable String baseColumn) {
        return column != null && column.equalsIgnoreCase(baseColumn);
    }

    public IndexColumn withAggregation(@Nullable AggregateWord word) {
        return new IndexColumn(name, type, column, expression, word, hidden);
    }

    IndexColumn hide() {
        return new IndexColumn(name, type, column, expression, aggregation, true);
    }
}
