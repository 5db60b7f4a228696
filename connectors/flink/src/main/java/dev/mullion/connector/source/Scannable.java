package dev.mullion.connector.source;

import dev.mullion.connector.ScanDescription;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import java.util.List;

/** Rows that can be read as blocks: a table's, a file's or a generator's. */
public interface Scannable {
    /** A scan, and what EXPLAIN says of it. */
    record Planned(Scan scan, ScanDescription description) {}

    List<ColumnDefinition> columns();

    Planned plan(ScanRequest request);
}
