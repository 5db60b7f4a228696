package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.rel.Plans;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.operations.PlannerQueryOperation;

/** What a client gets for a selected BITMAP or HLL: NULL, or on request Doris's bytes. */
public final class ShownObjects {
    public static final ConfigOption<Boolean> AS_BINARY =
            ConfigOptions.key("mullion.variable.return_object_data_as_binary")
                    .booleanType()
                    .defaultValue(false);

    private ShownObjects() {}

    public static QueryOperation in(QueryOperation query) {
        if (!(query instanceof PlannerQueryOperation planned)
                || Plans.columns(planned.getCalciteTree()).stream()
                        .noneMatch(column -> Family.of(column) == Family.OBJECT)) {
            return query;
        }
        RelNode rows = planned.getCalciteTree();
        Calls calls = new Calls(rows.getCluster());
        return new PlannerQueryOperation(
                LogicalProject.create(
                        rows,
                        List.of(),
                        Plans.columns(rows).stream().map(column -> shown(calls, column)).toList(),
                        rows.getRowType().getFieldNames(),
                        Set.of()),
                query::asSummaryString);
    }

    /** The value is computed even if it is not shown, since that may be an error. */
    private static RexNode shown(Calls calls, RexNode column) {
        if (Family.of(column) != Family.OBJECT) {
            return column;
        }
        return calls.session().getTableConfig().get(AS_BINARY)
                ? ObjectRules.encoded(calls, column)
                : calls.kernel("hidden", column);
    }
}
