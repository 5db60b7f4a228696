package dev.mullion.sql.planner;

import dev.mullion.sql.access.Access;
import dev.mullion.sql.function.ConstantFolder;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.planner.delegation.PlannerBase;

/** What a statement needs of its session: the catalogs, the settings and a query planner. */
public final class PlanningContext {
    private final PlannerBase planner;
    private final Parser flink;

    PlanningContext(PlannerBase planner, Parser flink) {
        this.planner = planner;
        this.flink = flink;
    }

    /** A session with default settings and no tables, for SQL that must mean the same in all. */
    public static PlanningContext detached(ZoneId zone) {
        return detached(zone, RuntimeExecutionMode.BATCH);
    }

    public static PlanningContext detached(ZoneId zone, RuntimeExecutionMode mode) {
        MullionEnvironment session =
                MullionEnvironment.create(new StreamExecutionEnvironment().setRuntimeMode(mode));
        session.getConfig().setLocalTimeZone(zone);
        Planner planner = session.getPlanner();
        return new PlanningContext((PlannerBase) planner, planner.getParser());
    }

    public PlannerBase planner() {
        return planner;
    }

    public CatalogManager catalogs() {
        return planner.catalogManager();
    }

    public TableConfig config() {
        return planner.getTableConfig();
    }

    /** Flink's own parser, for a statement that both grammars accept and Flink should run. */
    public Parser flinkParser() {
        Access.of(catalogs()).requireAdministrator("run Flink's own statements");
        return flink;
    }

    /** Resolves, validates and converts a query. */
    public DialectQuery query(QueryContext query) {
        return new QueryPlanner(planner).plan(query);
    }

    /**
     * Like {@link #query(QueryContext)}, but the table name at {@code mention} reads {@code rows}.
     */
    public DialectQuery query(QueryContext query, SqlParserPos mention, ResolvedCatalogTable rows) {
        return new QueryPlanner(planner).plan(query, mention, rows);
    }

    /** Plans rows of expressions without FROM, all of one width, as VALUES does. */
    public DialectQuery values(List<List<ExpressionContext>> rows) {
        return new QueryPlanner(planner).plan(rows);
    }

    /** Computes the expressions that need no plan. All of them see the same clock. */
    public Function<ExpressionContext, Optional<ConstantFolder.Value>> folder() {
        return new QueryPlanner(planner)::constant;
    }

    public boolean isAggregate(String function) {
        return new QueryPlanner(planner).isAggregate(function);
    }

    /** The expanded text under which a view of this query is stored. */
    public String viewText(QueryContext query) {
        return Views.text(catalogs(), query);
    }
}
