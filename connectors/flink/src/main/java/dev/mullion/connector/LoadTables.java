package dev.mullion.connector;

import dev.mullion.connector.sink.RowSink;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadPlan;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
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
     *
     * @param load is asked once the job is built
     */
    public static ResolvedCatalogTable sink(
            TableName name,
            TableDefinition table,
            Supplier<Load> load,
            ResolvedSchema query,
            ReadableConfig settings) {
        ResolvedSchema schema =
                ResolvedSchema.physical(
                        query.getColumnNames(),
                        query.getColumnDataTypes().stream().map(LoadTables::accepted).toList());
        RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        return new ProvidedTable(schema, "", null, new QuerySink(name, table, type, settings, load))
                .resolved();
    }

    private static DataType accepted(DataType type) {
        return type.getLogicalType().is(LogicalTypeRoot.NULL)
                ? DataTypes.STRING()
                : DataTypeUtils.removeTimeAttribute(type).nullable();
    }

    private static final class QuerySink extends RowSink {
        private final Supplier<Load> source;

        QuerySink(
                TableName name,
                TableDefinition table,
                RowType type,
                ReadableConfig settings,
                Supplier<Load> source) {
            super(name, table, type, settings);
            this.source = source;
        }

        @Override
        protected Load begin(Context context) {
            Load load = source.get();
            load.checkWidth(type.getFieldCount(), "the query");
            return load;
        }

        @Override
        protected List<Integer> fields(LoadPlan plan) {
            return IntStream.range(0, type.getFieldCount()).boxed().toList();
        }

        @Override
        protected RowSink twin() {
            return new QuerySink(name, table, type, settings, source);
        }
    }
}
