package dev.mullion.connector;

import dev.mullion.connector.sink.RowFeed;
import dev.mullion.store.load.Load;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** Lets a statement send a query's rows to a load. */
public final class LoadTables {
    private LoadTables() {}

    /**
     * A table to insert the query into. It has the query's own types, so Flink casts nothing and
     * the load's checks see each value as the query produced it.
     */
    public static ResolvedCatalogTable sink(Load load, ResolvedSchema query) {
        load.checkWidth(query.getColumnCount(), "the query");
        List<Integer> positions = IntStream.range(0, query.getColumnCount()).boxed().toList();
        ResolvedSchema schema =
                ResolvedSchema.physical(
                        query.getColumnNames(),
                        query.getColumnDataTypes().stream().map(LoadTables::accepted).toList());
        RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        return new ProvidedTable(
                        schema, "", null, new QuerySink(load, new RowFeed(type, positions)))
                .resolved();
    }

    private static DataType accepted(DataType type) {
        return type.getLogicalType().is(LogicalTypeRoot.NULL)
                ? DataTypes.STRING()
                : DataTypeUtils.removeTimeAttribute(type).nullable();
    }

    private record QuerySink(Load load, RowFeed feed) implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return ChangelogMode.insertOnly();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
            return feed.provider(load.plan());
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return load.plan().name().toString();
        }
    }
}
