package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.load.ValueText;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a LIST table's catch-all partition free of the values that another partition lists. Queries
 * would look for such rows in the wrong place, and equal keys would not merge.
 */
final class CatchAll {
    /** A commit that is tried again reads only the files that have come since. */
    private final Set<String> checked = new HashSet<>();

    private Map<List<@Nullable String>, String> listed = Map.of();

    void check(TableSnapshot head, TableMetadata next) {
        Partition rest =
                next.partitions().stream()
                        .filter(partition -> partition.bounds().equals(Bounds.REST))
                        .findFirst()
                        .orElse(null);
        if (rest == null) {
            return;
        }
        Map<List<@Nullable String>, String> owners = new HashMap<>();
        next.partitions()
                .forEach(
                        partition ->
                                partition
                                        .bounds()
                                        .values()
                                        .forEach(tuple -> owners.put(tuple, partition.name())));
        if (!owners.equals(listed)) {
            listed = owners;
            checked.clear();
        }
        List<DataFile> files =
                head.files(next.base().id(), rest.id()).stream()
                        .filter(file -> checked.add(file.name()))
                        .toList();
        TableDefinition table = next.definition();
        List<Integer> positions =
                table.partitioning().columns().stream().map(table::position).toList();
        TableSnapshot part = head.preview(next.withPartitions(List.of(rest)), files);
        for (Split split :
                TableScan.plan(part, ScanRequest.all(0).withColumns(positions)).scan().splits(1)) {
            try (BlockReader reader = split.open()) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    check(block, new PartitionColumns(table).columns(), rest);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void check(Block block, List<ColumnDefinition> columns, Partition rest) {
        List<@Nullable String> tuple = new ArrayList<>();
        for (int row = 0; row < block.rows(); row++) {
            tuple.clear();
            for (int at = 0; at < columns.size(); at++) {
                tuple.add(
                        block.column(at).isNull(row)
                                ? null
                                : ValueText.of(block.column(at), row, columns.get(at).type()));
            }
            String owner = listed.get(tuple);
            if (owner != null) {
                throw new UserError(
                        "Partition '%s' lists %s, but partition '%s' has rows with that value. Copy them to another table and delete them first."
                                .formatted(owner, tuple, rest.name()));
            }
        }
    }
}
