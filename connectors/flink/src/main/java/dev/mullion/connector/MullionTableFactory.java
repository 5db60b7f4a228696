package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.connector.source.ScanTable;
import dev.mullion.connector.source.Scannable;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** Hands Flink's planner the source or sink that a {@link ProvidedTable} carries. */
public final class MullionTableFactory
        implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    static final String IDENTIFIER = "mullion";

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        Optional<Scannable> original =
                Lookalikes.original(context.getCatalogTable()).map(rows -> rows);
        return ScanTable.of(
                original.orElseGet(
                        () ->
                                Objects.requireNonNull(
                                        provided(context).source(), "A load cannot be read")),
                context.getConfiguration());
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        InformationSchema.refuseChange(context.getObjectIdentifier().getDatabaseName());
        DynamicTableSink sink = provided(context).sink();
        if (sink == null) {
            throw new UserError("A table function cannot be written to.");
        }
        return sink instanceof StoredTableSink stored
                ? stored.configured(context.getConfiguration())
                : sink;
    }

    private static ProvidedTable provided(Context context) {
        if (context.getCatalogTable().getOrigin() instanceof ProvidedTable table) {
            return table;
        }
        throw new UserError(
                "The connector 'mullion' serves only the permanent tables of a Mullion catalog."
                        + " Create one with CREATE CATALOG ... WITH ('type' = 'mullion', ...).");
    }
}
