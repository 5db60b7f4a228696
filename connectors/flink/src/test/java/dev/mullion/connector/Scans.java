package dev.mullion.connector;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.ValueText;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads scans without Flink, each row as its values joined by a bar. */
public final class Scans {
    private Scans() {}

    static List<String> rows(Warehouse warehouse, TableName name) {
        TableSnapshot snapshot = warehouse.table(name).snapshot();
        List<ColumnDefinition> columns = snapshot.definition().columns();
        return rows(TableScan.plan(snapshot, ScanRequest.all(columns.size())).scan(), columns);
    }

    public static List<String> rows(Scan scan, List<ColumnDefinition> columns) {
        List<String> rows = new ArrayList<>();
        for (Split split : scan.splits(2)) {
            try (BlockReader reader = split.open()) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    for (int row = 0; row < block.rows(); row++) {
                        rows.add(text(block, row, columns));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return rows;
    }

    private static String text(Block block, int row, List<ColumnDefinition> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(
                        at ->
                                block.column(at).isNull(row)
                                        ? "null"
                                        : ValueText.of(
                                                block.column(at), row, columns.get(at).type()))
                .collect(Collectors.joining("|"));
    }
}
