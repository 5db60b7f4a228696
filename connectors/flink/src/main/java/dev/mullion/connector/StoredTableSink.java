package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.sink.RowSink;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPlan;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.types.logical.RowType;

/** Serves Flink's own INSERT, whose rows arrive already cast to the table's types. */
final class StoredTableSink extends RowSink implements SupportsOverwrite {
    private final Warehouse warehouse;
    private boolean overwrite;

    StoredTableSink(Warehouse warehouse, TableName name, TableDefinition table, RowType type) {
        this(warehouse, name, table, type, new Configuration());
    }

    private StoredTableSink(
            Warehouse warehouse,
            TableName name,
            TableDefinition table,
            RowType type,
            ReadableConfig settings) {
        super(name, table, type, settings);
        this.warehouse = warehouse;
    }

    /** A sink of its own for one statement of a session. */
    StoredTableSink configured(ReadableConfig session) {
        return new StoredTableSink(warehouse, name, table, type, session);
    }

    @Override
    public void applyOverwrite(boolean wanted) {
        overwrite = wanted;
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor is an ability with the same content.
    protected Load begin(Context context) {
        if (overwrite && !context.isBounded()) {
            throw new UserError(
                    "A stream cannot overwrite a table. SET 'execution.runtime-mode' = 'batch' for this statement.");
        }
        // Flink pads the columns that an INSERT leaves out with NULL, where we want their defaults.
        List<String> listed =
                Arrays.stream(context.getTargetColumns().orElse(new int[0][]))
                        .map(path -> type.getFieldNames().get(path[0]))
                        .toList();
        TableConfig config = TableConfig.getDefault();
        config.setRootConfiguration(settings);
        LoadOptions options = new LoadOptions(listed, overwrite, 0, config.getLocalTimeZone());
        return Load.into(warehouse, name, context.isBounded() ? options : options.streaming());
    }

    @Override
    protected List<Integer> fields(LoadPlan plan) {
        return plan.targets();
    }

    @Override
    protected RowSink twin() {
        StoredTableSink twin = configured(settings);
        twin.overwrite = overwrite;
        return twin;
    }
}
