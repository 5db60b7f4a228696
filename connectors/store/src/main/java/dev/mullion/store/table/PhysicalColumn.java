package dev.mullion.store.table;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.Defaults;
import dev.mullion.store.parquet.ParquetField;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of the Paimon table. It is never dropped, renamed or retyped.
 *
 * @param absent the value, as text, of rows whose file is older than the column; null for NULL or
 *     the empty set
 */
public record PhysicalColumn(int id, SqlType type, @Nullable String absent)
        implements Serializable {
    /** Ids 0 and 1 are the hidden index id and partition id. */
    static final int FIRST_ID = 2;

    /** Whether a column is an exact sum, which the next physical column extends by a carry. */
    public static boolean hasCarry(IndexColumn column) {
        return column.aggregation() == AggregateWord.SUM && !column.type().approximate();
    }

    /** What stores one column of an index, from {@code id} on. */
    static List<PhysicalColumn> of(IndexColumn column, int id, @Nullable String absent) {
        if (!hasCarry(column)) {
            return List.of(new PhysicalColumn(id, column.readType(), absent));
        }
        boolean narrowDecimal = column.type().columnType().kind() == ColumnType.Kind.DECIMAL;
        SqlType type =
                narrowDecimal
                        ? SqlType.decimal(ColumnType.MAX_NARROW_PRECISION, column.type().scale())
                        : column.readType();
        return List.of(
                new PhysicalColumn(id, type, absent),
                new PhysicalColumn(id + 1, SqlType.BIGINT, "0"));
    }

    public String name() {
        return "c" + id;
    }

    public ParquetField field() {
        ColumnDefinition column = ColumnDefinition.of(name(), type);
        return new ParquetField(
                name(),
                type,
                absent == null && !type.holdsSets()
                        ? null
                        : Defaults.value(
                                absent == null
                                        ? column
                                        : column.withDefault(DefaultValue.literal(absent)),
                                Instant.EPOCH,
                                ZoneOffset.UTC));
    }
}
