package dev.mullion.connector.source;

import dev.mullion.connector.ScanDescription;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;

/** The rows of one snapshot of a stored table. */
public record StoredRows(String name, TableSnapshot snapshot) implements Scannable {
    @Override
    public List<ColumnDefinition> columns() {
        return snapshot.definition().columns();
    }

    @Override
    public Planned plan(ScanRequest request) {
        TableScan scan = TableScan.plan(snapshot, request);
        return new Planned(
                scan.scan(),
                new ScanDescription.Stored(
                        name,
                        name,
                        scan.partitions(),
                        scan.partitions(),
                        scan.bucketsRead(),
                        scan.buckets(),
                        scan.scan().rows()));
    }
}
