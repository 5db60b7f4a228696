package dev.mullion.sql.index;

import dev.mullion.connector.source.ScanTable;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.table.TableMetadata;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.planner.plan.abilities.source.FilterPushDownSpec;
import org.apache.flink.table.planner.plan.abilities.source.SourceAbilityContext;
import org.apache.flink.table.planner.plan.abilities.source.SourceAbilitySpec;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;
import org.apache.flink.table.types.logical.RowType;

/** A scan of a stored table in a logical plan. */
record StoredScan(TableScan node, TableSourceTable table, StoredRows rows) {
    static Optional<StoredScan> of(TableScan node) {
        return node.getTable() instanceof TableSourceTable table
                        && table.abilitySpecs().length == 0
                        && table.tableSource() instanceof ScanTable source
                        && source.rows() instanceof StoredRows rows
                ? Optional.of(new StoredScan(node, table, rows))
                : Optional.empty();
    }

    TableMetadata metadata() {
        return rows.snapshot().metadata();
    }

    TableConfig config() {
        return table.flinkContext().getTableConfig();
    }

    boolean hasChoice() {
        return rows.reading().index().equals(IndexDefinition.BASE_NAME)
                && (metadata().indexes().size() > 1
                        || metadata().definition().model() == TableModel.AGGREGATE);
    }

    /** A scan of other rows of the same table. */
    StoredScan reading(StoredRows other) {
        ContextResolvedTable resolved = other.asTable(table.contextResolvedTable().getIdentifier());
        RelDataType type =
                table.flinkTypeFactory()
                        .buildRelNodeRowType(
                                (RowType)
                                        resolved.getResolvedSchema()
                                                .toPhysicalRowDataType()
                                                .getLogicalType());
        TableSourceTable copy = table.copy(source(other), resolved, type, new SourceAbilitySpec[0]);
        return new StoredScan(
                LogicalTableScan.create(node.getCluster(), copy, node.getHints()), copy, other);
    }

    /** What would be read once these conditions on the scan's columns are pushed into it. */
    dev.mullion.store.table.TableScan plan(List<RexNode> conditions) {
        ScanTable source = source(rows);
        RexBuilder builder = node.getCluster().getRexBuilder();
        String[] names = node.getRowType().getFieldNames().toArray(String[]::new);
        List<RexNode> understood =
                conditions.stream()
                        .flatMap(
                                condition ->
                                        Arrays.stream(
                                                FlinkRexUtil.extractPredicates(
                                                                names, condition, node, builder)
                                                        ._1()))
                        .toList();
        if (!understood.isEmpty()) {
            FilterPushDownSpec.apply(understood, source, SourceAbilityContext.from(node));
        }
        return rows.scan(source.request());
    }

    private ScanTable source(StoredRows other) {
        return new ScanTable(other, config().get(ScanTable.PUSH_DOWN));
    }
}
