package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.source.Scannable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table that carries its source and sink to {@link MullionTableFactory} as objects. Options could
 * not hold a pinned snapshot, or the outcome of reading a file to infer its columns.
 *
 * @param reference by which {@link Lookalikes} find a stored table
 */
public record ProvidedTable(
        ResolvedSchema schema,
        String comment,
        @Nullable Scannable source,
        @Nullable DynamicTableSink sink,
        @Nullable String reference)
        implements CatalogTable {
    public ProvidedTable(
            ResolvedSchema schema,
            String comment,
            @Nullable Scannable source,
            @Nullable DynamicTableSink sink) {
        this(schema, comment, source, sink, null);
    }

    /** A table that can only be read. */
    public static ResolvedCatalogTable of(Scannable rows) {
        return new ProvidedTable(FlinkTypes.schema(rows.columns()), "", rows, null).resolved();
    }

    ResolvedCatalogTable resolved() {
        return new ResolvedCatalogTable(this, schema);
    }

    @Override
    public Schema getUnresolvedSchema() {
        return Schema.newBuilder().fromResolvedSchema(schema).build();
    }

    @Override
    public Map<String, String> getOptions() {
        String connector = FactoryUtil.CONNECTOR.key();
        return reference == null
                ? Map.of(connector, MullionTableFactory.IDENTIFIER)
                : Map.of(connector, MullionTableFactory.IDENTIFIER, Lookalikes.OPTION, reference);
    }

    @Override
    public CatalogTable copy(Map<String, String> options) {
        if (!options.equals(getOptions())) {
            throw new UserError("A Mullion table takes no options. Remove them.");
        }
        return this;
    }

    @Override
    public CatalogTable copy() {
        return this;
    }

    @Override
    public String getComment() {
        return comment;
    }

    @Override
    public boolean isPartitioned() {
        return false;
    }

    @Override
    public List<String> getPartitionKeys() {
        return List.of();
    }

    @Override
    public Optional<String> getDescription() {
        return Optional.of(comment);
    }

    @Override
    public Optional<String> getDetailedDescription() {
        return Optional.empty();
    }
}
