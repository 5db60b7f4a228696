package dev.mullion.sql.planner;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.parse.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.calcite.FlinkPlannerImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;

/** Takes a query from its parse tree to a logical plan. */
final class QueryPlanner {
    private final PlannerBase planner;

    QueryPlanner(PlannerBase planner) {
        this.planner = planner;
    }

    DialectQuery plan(QueryContext query) {
        return plan(SqlText.of(query));
    }

    DialectQuery plan(List<List<ExpressionContext>> rows) {
        return plan(
                rows.stream()
                        .map(
                                row ->
                                        row.stream()
                                                .map(SqlText::of)
                                                .collect(Collectors.joining(", ", "(", ")")))
                        .collect(Collectors.joining(", ", "VALUES ", "")));
    }

    private DialectQuery plan(String sql) {
        FlinkPlannerImpl flink = planner.createFlinkPlanner();
        RelNode plan = flink.rel(flink.validate(flink.parser().parse(sql))).project();
        return new DialectQuery(plan, plan.getRowType().getFieldNames(), sql);
    }
}
