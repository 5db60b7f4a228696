package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Derivation;
import dev.mullion.store.io.Location;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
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

    /** The same load into a UNIQUE table, with one more column: whether a row deletes its key. */
    public LoadPlan withDeleteSign() {
        List<Integer> more = new ArrayList<>(targets);
        more.add(table.definition().storedPosition(TableDefinition.DELETE_SIGN));
        return with(table, derivations, more, options);
    }

    /** The same load, if it may skip this share of its rows. */
    public LoadPlan tolerating(double ratio) {
        return with(table, derivations, targets, options.tolerating(ratio));
    }

    /** Whether rows are written for {@code now} just as for the table that this plan has. */
    boolean isCurrent(TableMetadata now) {
        return now.definition().equals(table.definition())
                && now.indexing().equals(table.indexing())
                && now.partitions().equals(table.partitions());
    }

    /** The same load, for the table as it is now. Fails if a column that it fills is gone. */
    LoadPlan following(TableMetadata now) {
        List<Integer> moved = new ArrayList<>();
        for (int target : targets) {
            int position = now.base().columnIds().indexOf(table.base().columnIds().get(target));
            if (position < 0) {
                throw new UserError(
                        "Column '%s' of table '%s' was dropped while a stream filled it. Start the load again without that column."
                                .formatted(
                                        table.definition().storedColumns().get(target).name(),
                                        name));
            }
            moved.add(position);
        }
        return arranging(now, moved);
    }

    /** The same load, for rows that are in the stored form of the table as it is now. */
    LoadPlan forStoredRows(TableMetadata now) {
        return arranging(now, List.of());
    }

    /** What a message says has become of the rows when the load fails. */
    String outcomeOfFailure() {
        return options.stream()
                ? "The stream has stopped at its last checkpoint"
                : "Nothing was loaded";
    }

    /** Fails if the table has had a load under this one's label. */
    void checkLabel(TableSnapshot head) {
        if (options.label() != null) {
            new Labels(head).checkFree(options.label(), name);
        }
    }

    boolean changesRows() {
        return kind == Kind.UPDATE || kind == Kind.DELETE;
    }

    Location skippedRowsDirectory() {
        return warehouse.resolve("skipped").resolve(id);
    }

    private LoadPlan arranging(TableMetadata now, List<Integer> filled) {
        boolean same =
                now.definition().equals(table.definition())
                        && now.indexing().equals(table.indexing());
        return with(
                now,
                same ? derivations : Derivation.of(now, now.indexing().all()),
                filled,
                options);
    }

    private LoadPlan with(
            TableMetadata now, List<Derivation> derived, List<Integer> filled, LoadOptions given) {
        return new LoadPlan(
                id,
                warehouse,
                name,
                tableId,
                tableDirectory,
                kind,
                snapshot,
                now,
                derived,
                filled,
                partitions,
                given,
                startTime);
    }
}
