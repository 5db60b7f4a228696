package dev.mullion.sql.index;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.ProvidedTable;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.SelectContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.rel.Plans;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.shaded.guava33.com.google.common.cache.Cache;
import org.apache.flink.shaded.guava33.com.google.common.cache.CacheBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A view's SQL, planned over its table's columns. The planner is one of its own, so that a view
 * means the same in every session: a query with other settings plans otherwise, and does not match.
 */
final class ViewExpressions {
    private static final int PLANS_KEPT = 256;
    private static final ViewExpressions NONE = new ViewExpressions(Map.of(), null);
    private static final Cache<Key, ViewExpressions> PLANNED =
            CacheBuilder.newBuilder().maximumSize(PLANS_KEPT).build();

    private record Key(List<ColumnDefinition> columns, IndexDefinition view) {}

    private final Map<String, RexNode> expressions;
    private final @Nullable RexNode where;

    private ViewExpressions(Map<String, RexNode> expressions, @Nullable RexNode where) {
        this.expressions = expressions;
        this.where = where;
    }

    static ViewExpressions of(TableDefinition table, IndexDefinition view) {
        if (!view.evaluates()) {
            return NONE;
        }
        return PLANNED.asMap()
                .computeIfAbsent(
                        new Key(columns(table), view),
                        key -> of(PlanningContext.detached(ZoneId.of(view.zone())), table, view));
    }

    static ViewExpressions of(
            PlanningContext context, TableDefinition table, IndexDefinition view) {
        Map<String, RexNode> expressions = new HashMap<>();
        for (IndexColumn column : view.columns()) {
            if (column.expression() != null) {
                expressions.computeIfAbsent(column.expression(), sql -> value(context, table, sql));
            }
        }
        return new ViewExpressions(
                expressions, view.where() == null ? null : condition(context, table, view.where()));
    }

    RexNode expression(String sql) {
        return requireNonNull(expressions.get(sql));
    }

    @Nullable RexNode where() {
        return where;
    }

    static RexNode value(PlanningContext context, TableDefinition table, String sql) {
        RelNode plan = selecting(context, table, sql).getCalciteTree();
        RexNode value = Plans.columns(plan).get(0);
        for (; plan instanceof Project project; plan = plan.getInput(0)) {
            value = RelOptUtil.pushPastProject(value, project);
        }
        return checked(value);
    }

    static boolean comparesBytes(PlanningContext context, TableDefinition table, String sql) {
        return DialectQuery.collations(selecting(context, table, sql)).values().stream()
                .allMatch(Collation::comparesBytes);
    }

    static RexNode condition(PlanningContext context, TableDefinition table, String sql) {
        RelNode plan = plan(context, table, "SELECT 1 FROM t WHERE (" + sql + ")").getCalciteTree();
        while (plan instanceof Project) {
            plan = plan.getInput(0);
        }
        return plan instanceof Filter filter
                ? checked(filter.getCondition())
                : plan.getCluster().getRexBuilder().makeLiteral(true);
    }

    private static DialectQuery selecting(
            PlanningContext context, TableDefinition table, String sql) {
        return plan(context, table, "SELECT (" + sql + ") FROM t");
    }

    private static DialectQuery plan(PlanningContext context, TableDefinition table, String sql) {
        QueryContext query = ((QueryStatementContext) SqlText.parse(sql)).query();
        SelectContext select = ((SelectTermContext) query.queryTerm()).select();
        DialectQuery planned =
                context.query(
                        query,
                        Positions.of(select.relation(0)),
                        ProvidedTable.of(new RowShape(columns(table))));
        if (planned.readsSession()) {
            throw notRepeatable();
        }
        return planned;
    }

    private static RexNode checked(RexNode expression) {
        if (!RexUtil.isDeterministic(expression)) {
            throw notRepeatable();
        }
        Rexes.replace(
                expression,
                part -> {
                    if (part.getType().getSqlTypeName()
                                    == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
                            || (part instanceof RexCall call
                                    && call.getOperator().isDynamicFunction())) {
                        throw notRepeatable();
                    }
                    return null;
                });
        return expression;
    }

    private static UserError notRepeatable() {
        return new UserError(
                "It is not deterministic: it depends on chance, the clock or the session. Use it in the query instead.");
    }

    private static List<ColumnDefinition> columns(TableDefinition table) {
        return IndexDefinition.base(table).readColumns(table).subList(0, table.columns().size());
    }
}
