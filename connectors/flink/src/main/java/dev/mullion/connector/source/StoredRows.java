package dev.mullion.connector.source;

import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.ScanDescription;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;

/**
 * The rows of one index in one snapshot of a stored table.
 *
 * @param name the table's
 * @param notes what EXPLAIN says of the indexes that were passed over
 */
public record StoredRows(
        String name, TableSnapshot snapshot, Reading reading, Hints hints, List<String> notes)
        implements Scannable {
    /** The indexes that a query would rather read, and those that it must not. */
    public record Hints(Set<String> asked, Set<String> avoided) {}

    /** The table as a query sees it. */
    public StoredRows(String name, TableSnapshot snapshot) {
        this(name, snapshot, Reading.BASE, new Hints(Set.of(), Set.of()), List.of());
    }

    public StoredRows with(Reading other) {
        return new StoredRows(name, snapshot, other, hints, notes);
    }

    public StoredRows withHints(Hints others) {
        return new StoredRows(name, snapshot, reading, others, notes);
    }

    public StoredRows withNotes(List<String> others) {
        return new StoredRows(name, snapshot, reading, hints, others);
    }

    /** Just this index, which may be the base, under the table's name. */
    public StoredRows only(String index) {
        String stored =
                index.equalsIgnoreCase(name) && snapshot.metadata().findIndex(index).isEmpty()
                        ? IndexDefinition.BASE_NAME
                        : snapshot.metadata().index(index).definition().name();
        return with(reading.withIndex(stored)).withHints(new Hints(Set.of(stored), Set.of()));
    }

    /** What users call an index. */
    public String label(String index) {
        return index.equals(IndexDefinition.BASE_NAME) ? name : index;
    }

    /** Flink takes scans of one name for the same, so the name tells what is read. */
    public ContextResolvedTable asTable(ObjectIdentifier table) {
        String read = snapshot.table().id() + "/" + reading + hints;
        return ContextResolvedTable.temporary(
                ObjectIdentifier.of(table.getCatalogName(), read, table.getObjectName()),
                ProvidedTable.of(this));
    }

    @Override
    public List<ColumnDefinition> columns() {
        return index().readColumns(snapshot.definition())
                .subList(0, index().visibleColumns().size());
    }

    public TableScan scan(ScanRequest request) {
        return TableScan.plan(snapshot, reading, request);
    }

    @Override
    public Planned plan(ScanRequest request) {
        TableScan scan = scan(request);
        List<String> merging =
                index().groups()
                        ? List.of("preaggregation: " + (reading.merged() ? "off" : "on"))
                        : List.of();
        return new Planned(
                scan.scan(),
                ScanDescription.Stored.of(
                        name,
                        label(reading.index()),
                        scan,
                        Stream.concat(merging.stream(), notes.stream()).toList()));
    }

    IndexDefinition index() {
        return snapshot.metadata().index(reading.index()).definition();
    }
}
