package dev.mullion.sql.statement.write;

import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.statement.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;

/** INSERT into a table of another Flink connector. */
final class ConnectorInsert {
    private final RexBuilder builder;
    private final FlinkTypeFactory types;

    private ConnectorInsert(RelNode query) {
        builder = query.getCluster().getRexBuilder();
        types = (FlinkTypeFactory) query.getCluster().getTypeFactory();
    }

    /**
     * @param listed the columns that the query fills, or none for all
     */
    static Operation of(Target target, List<String> listed, DialectQuery query, boolean overwrite) {
        ContextResolvedTable table = target.resolved();
        List<Column> columns =
                table.getResolvedSchema().getColumns().stream()
                        .filter(Column::isPersisted)
                        .toList();
        List<String> names = columns.stream().map(Column::getName).toList();
        List<String> filled = listed.isEmpty() ? names : listed;
        if (!names.containsAll(filled)) {
            throw target.error(
                    "Only these columns can be written: " + String.join(", ", names) + ".");
        }
        RelNode rows = query.getCalciteTree();
        Insert.checkWidth(
                rows.getRowType().getFieldCount(), filled.size(), "The query", target.place());
        ConnectorInsert insert = new ConnectorInsert(rows);
        List<RexNode> values = new ArrayList<>();
        for (Column column : columns) {
            values.add(
                    insert.value(
                            rows,
                            filled.indexOf(column.getName()),
                            column.getDataType().getLogicalType().copy(true)));
        }
        RelNode projected = LogicalProject.create(rows, List.of(), values, names, Set.of());
        int[][] written =
                listed.isEmpty()
                        ? null
                        : listed.stream()
                                .map(name -> new int[] {names.indexOf(name)})
                                .toArray(int[][]::new);
        return new SinkModifyOperation(
                table,
                new PlannerQueryOperation(projected, query::asSerializableString),
                Map.of(),
                written,
                overwrite,
                Map.of());
    }

    /** Converts what MySQL's habits need converted. Flink refuses any other mismatch by name. */
    private RexNode value(RelNode rows, int position, LogicalType to) {
        RexNode value = position < 0 ? null : builder.makeInputRef(rows, position);
        if (value == null
                || FlinkTypeFactory.toLogicalType(value.getType()).is(LogicalTypeRoot.NULL)) {
            return builder.makeNullLiteral(types.createFieldTypeFromLogicalType(to));
        }
        LogicalType from = FlinkTypeFactory.toLogicalType(value.getType());
        if (LogicalTypeCasts.supportsImplicitCast(from, to)
                || !LogicalTypeCasts.supportsExplicitCast(from, to)) {
            return value;
        }
        if (from.is(LogicalTypeFamily.INTEGER_NUMERIC)
                && to.is(LogicalTypeFamily.INTEGER_NUMERIC)) {
            // Flink wraps a number that is too large, but fails on such a text.
            return cast(cast(value, VarCharType.STRING_TYPE), to);
        }
        boolean keepsValue =
                from.is(LogicalTypeFamily.CHARACTER_STRING)
                        || to.isAnyOf(
                                LogicalTypeFamily.CHARACTER_STRING,
                                LogicalTypeFamily.APPROXIMATE_NUMERIC)
                        || to.is(LogicalTypeRoot.BOOLEAN);
        return keepsValue ? cast(value, to) : value;
    }

    private RexNode cast(RexNode value, LogicalType to) {
        return builder.makeAbstractCast(types.createFieldTypeFromLogicalType(to), value, false);
    }
}
