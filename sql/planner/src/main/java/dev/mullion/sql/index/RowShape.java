package dev.mullion.sql.index;

import dev.mullion.connector.ScanDescription;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import java.util.List;

/** Columns with no rows, over which expressions can be planned. */
public record RowShape(List<ColumnDefinition> columns) implements Scannable, Scan {
    @Override
    public Planned plan(ScanRequest request) {
        return new Planned(this, new ScanDescription.Function("row", 0));
    }

    @Override
    public long rows() {
        return 0;
    }

    @Override
    public List<Split> splits(int workers) {
        return List.of();
    }
}
