package dev.mullion.runtime.join;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.store.definition.SqlType;
import java.io.Serializable;
import java.util.List;

/** A way to divide rows by a key. Bucket b belongs to worker b modulo the number of workers. */
public sealed interface Bucketing extends Serializable {
    int count();

    /**
     * The buckets of a table.
     *
     * @param family the table's colocation group, or else the table itself
     */
    record Stored(String family, List<SqlType> types, int count) implements Bucketing {}

    /** The buckets into which a join has shuffled its inputs. */
    record Shuffled(List<ColumnType> types, int count) implements Bucketing {}
}
