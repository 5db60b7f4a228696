package dev.mullion.sql.planner;

import dev.mullion.sql.function.RexConstants;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.plan.stats.TableStats;
import org.apache.flink.table.planner.calcite.FlinkContext;
import org.apache.flink.table.planner.calcite.FlinkRelBuilder;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.abilities.source.SourceAbilitySpec;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.plan.stats.FlinkStatistic;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** The rows of a VALUES list that holds only constants. */
public final class ConstantRows extends AbstractTable implements TranslatableTable {
    /** Flink generates code for each row of its own VALUES, so longer lists travel as data. */
    public static final ConfigOption<Integer> LONGEST_COMPILED =
            ConfigOptions.key("mullion.values.longest-compiled")
                    .intType()
                    .defaultValue(64)
                    .withDescription(
                            "A longer VALUES list is read from a source instead of being compiled.");

    private final RelDataType type;
    private final List<List<RexLiteral>> rows;

    ConstantRows(RelDataType type, List<List<RexLiteral>> rows) {
        this.type = type;
        this.rows = rows;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return type;
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
        RelOptCluster cluster = context.getCluster();
        FlinkContext session = ShortcutUtils.unwrapContext(cluster);
        if (rows.size() <= session.getTableConfig().get(LONGEST_COMPILED)) {
            return FlinkRelBuilder.of(cluster, table.getRelOptSchema()).values(rows, type).build();
        }
        RowType rowType = FlinkTypeFactory.toLogicalRowType(type);
        ResolvedSchema schema =
                org.apache.flink.table.types.utils.DataTypeUtils.expandCompositeTypeToSchema(
                        DataTypes.of(rowType));
        CatalogTable definition =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .build();
        Source source =
                new Source(
                        rowType,
                        rows.stream()
                                .<RowData>map(
                                        row ->
                                                GenericRowData.of(
                                                        row.stream()
                                                                .map(RexConstants::value)
                                                                .toArray()))
                                .toList());
        return LogicalTableScan.create(
                cluster,
                new TableSourceTable(
                        table.getRelOptSchema(),
                        type,
                        FlinkStatistic.builder().tableStats(new TableStats(rows.size())).build(),
                        source,
                        !session.isBatchMode(),
                        ContextResolvedTable.anonymous(
                                "values", new ResolvedCatalogTable(definition, schema)),
                        session,
                        ShortcutUtils.unwrapTypeFactory(cluster),
                        new SourceAbilitySpec[0]),
                List.of());
    }

    private record Source(RowType type, List<RowData> rows)
            implements ScanTableSource, DataStreamScanProvider {
        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.insertOnly();
        }

        @Override
        public ScanTableSource.ScanRuntimeProvider getScanRuntimeProvider(
                ScanTableSource.ScanContext context) {
            return this;
        }

        @Override
        public DataStream<RowData> produceDataStream(
                ProviderContext context, StreamExecutionEnvironment environment) {
            return environment.fromData(rows, InternalTypeInfo.of(type));
        }

        @Override
        public boolean isBounded() {
            return true;
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "VALUES";
        }
    }
}
