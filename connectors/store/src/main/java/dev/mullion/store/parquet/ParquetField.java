package dev.mullion.store.parquet;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Scalars;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column's name in a Parquet file, and its type.
 *
 * @param absent one row with the value that a file without the column has; null for NULL
 */
public record ParquetField(String name, SqlType type, @Nullable Column absent)
        implements Serializable {
    public ParquetField(String name, SqlType type) {
        this(name, type, null);
    }

    /** The column of a file that lacks it. */
    public Column absentColumn(int rows) {
        return absent == null
                ? Columns.allNull(type.columnType(), rows)
                : absent.gather(new int[rows]);
    }

    /** The statistics of a file that lacks the column. */
    public ColumnStatistics absentStatistics(long rows) {
        return ColumnStatistics.ofValue(
                rows, absent == null ? null : Scalars.get(absent, 0, type.columnType()));
    }
}
