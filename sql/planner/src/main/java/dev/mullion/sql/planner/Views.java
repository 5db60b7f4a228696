package dev.mullion.sql.planner;

import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlText;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.planner.delegation.PlannerBase;

/**
 * A view of ours is stored as the user's text after a header that records the dialect and the
 * database in which its names are looked up: {@code MULLION `catalog`.`database` SELECT ...}.
 */
public final class Views {
    private static final String HEADER = "MULLION ";

    private final PlannerBase planner;

    Views(PlannerBase planner) {
        this.planner = planner;
    }

    static String text(CatalogManager catalogs, QueryContext query) {
        return HEADER
                + Names.quote(catalogs.getCurrentCatalog())
                + "."
                + Names.quote(catalogs.getCurrentDatabase())
                + " "
                + SqlText.of(query);
    }

    static boolean isOurs(String text) {
        return text.startsWith(HEADER);
    }

    DialectQuery plan(String text) {
        return new QueryPlanner(planner)
                .plan(((QueryStatementContext) SqlText.parse(text)).query());
    }
}
