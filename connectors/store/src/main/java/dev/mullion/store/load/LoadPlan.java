package dev.mullion.store.load;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Derivation;
import dev.mullion.store.io.Location;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a load's writers and its committer need, in whichever process they run.
 *
 * @param snapshot the table's newest snapshot when the load began
 * @param derivations how the other indexes follow the base
 * @param targets the position among the table's stored columns of each column of the input
 * @param partitions the ids of the only partitions that may take rows; null for all
 */
public record LoadPlan(
        String id,
        Location warehouse,
        TableName name,
        String tableId,
        Location tableDirectory,
        Kind kind,
        long snapshot,
        TableMetadata table,
        List<Derivation> derivations,
        List<Integer> targets,
        @Nullable Set<Integer> partitions,
        LoadOptions options,
        Instant startTime)
        implements Serializable {

    /** How a load relates to its table. */
    public enum Kind {
        PLAIN,
        /** The table gets its name only once the load has committed. */
        NEW_TABLE,
        /**
         * The rows derive from those that they replace, so no other change of those may come
         * between.
         */
        REWRITE,
        /**
         * The rows are new versions of a UNIQUE table's, and count as loaded right after the
         * snapshot.
         */
        UPDATE,
        /** Likewise, but they are tombstones. */
        DELETE
    }

    public boolean createsTable() {
        return kind == Kind.NEW_TABLE;
    }

    public List<ColumnDefinition> targetColumns() {
        return targets.stream().map(table.definition().storedColumns()::get).toList();
    }

    /** What keeps the history that the commit needs. */
    public Claim claim() {
        return new Claim(tableDirectory, snapshot);
    }

    boolean changesRows() {
        return kind == Kind.UPDATE || kind == Kind.DELETE;
    }

    Location skippedRowsDirectory() {
        return warehouse.resolve("skipped").resolve(id);
    }
}
