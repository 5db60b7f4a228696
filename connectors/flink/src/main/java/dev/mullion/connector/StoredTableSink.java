package dev.mullion.connector;

import dev.mullion.connector.sink.RowFeed;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.types.logical.RowType;

/** Serves Flink's own INSERT, whose rows arrive already cast to the table's types. */
final class StoredTableSink implements DynamicTableSink, SupportsOverwrite {
    private final Warehouse warehouse;
    private final TableName name;
    private final RowType type;
    private LoadOptions options;

    StoredTableSink(Warehouse warehouse, TableName name, RowType type) {
        this(warehouse, name, type, LoadOptions.strict(ZoneId.systemDefault()));
    }

    private StoredTableSink(
            Warehouse warehouse, TableName name, RowType type, LoadOptions options) {
        this.warehouse = warehouse;
        this.name = name;
        this.type = type;
        this.options = options;
    }

    /** A sink of its own for one statement, in that session's time zone. */
    StoredTableSink configured(ReadableConfig session) {
        TableConfig config = TableConfig.getDefault();
        config.setRootConfiguration(session);
        return new StoredTableSink(
                warehouse, name, type, LoadOptions.strict(config.getLocalTimeZone()));
    }

    @Override
    public void applyOverwrite(boolean overwrite) {
        options = overwrite ? options.overwriting() : options;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return ChangelogMode.insertOnly();
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor is an ability with the same content.
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        // Flink pads the columns that an INSERT leaves out with NULL, where we want their defaults.
        List<String> listed =
                Arrays.stream(context.getTargetColumns().orElse(new int[0][]))
                        .map(path -> type.getFieldNames().get(path[0]))
                        .toList();
        try (Load load = Load.into(warehouse, name, options.withColumns(listed))) {
            return new RowFeed(type, load.plan().targets()).provider(load.plan());
        }
    }

    @Override
    public DynamicTableSink copy() {
        return new StoredTableSink(warehouse, name, type, options);
    }

    @Override
    public String asSummaryString() {
        return name.toString();
    }
}
