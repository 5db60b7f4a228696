package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.StoredViewContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.QueryOperationCatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.jspecify.annotations.Nullable;

/**
 * A view of ours is stored as the user's text after a header that records the dialect and the
 * database in which its names are looked up: {@code MULLION `catalog`.`database` SELECT ...}. Only
 * an administrator's view gets that first word, which lets it read whatever it names.
 */
final class Views {
    private static final int MAX_DEPTH = 64;
    private static final String HEADER = "MULLION ";

    private final PlannerBase planner;
    private final Set<String> beingPlanned = new HashSet<>();

    /** A view that fails is asked for twice, which would double with each view above it. */
    private final Map<String, UserError> broken = new HashMap<>();

    Views(PlannerBase planner) {
        this.planner = planner;
    }

    static String text(CatalogManager catalogs, QueryContext query) {
        return (Access.of(catalogs).limited().isPresent() ? InformationSchema.INVOKER_VIEW : HEADER)
                + Names.quote(Objects.toString(catalogs.getCurrentCatalog(), ""))
                + "."
                + Names.quote(Objects.toString(catalogs.getCurrentDatabase(), ""))
                + " "
                + SqlText.of(query);
    }

    static boolean isOurs(String text) {
        return text.startsWith(HEADER) || text.startsWith(InformationSchema.INVOKER_VIEW);
    }

    /** The current catalog and database, as far as they are set. */
    static List<String> currentDatabase(CatalogManager catalogs) {
        return known(catalogs.getCurrentCatalog(), catalogs.getCurrentDatabase());
    }

    /** The view with its query planned, in the dialect that it was written in. */
    static ResolvedCatalogView planned(PlannerBase planner, ResolvedCatalogView view) {
        QueryOperation query =
                (QueryOperation)
                        ((DialectParser) planner.getParser())
                                .parseView(view.getExpandedQuery())
                                .get(0);
        if (query.getResolvedSchema().getColumnCount()
                != view.getResolvedSchema().getColumnCount()) {
            throw new UserError(
                    "Its query now has a different number of columns. Create it again.");
        }
        return new ResolvedCatalogView(
                new QueryOperationCatalogView(query, view.getOrigin()), view.getResolvedSchema());
    }

    DialectQuery plan(String text) {
        if (broken.containsKey(text)) {
            throw broken.get(text);
        }
        if (beingPlanned.size() >= MAX_DEPTH) {
            throw new UserError(
                    "Views are nested more than %d deep. Store one of them in a table."
                            .formatted(MAX_DEPTH));
        }
        if (!beingPlanned.add(text)) {
            throw new UserError("It refers to itself. Create it again.");
        }
        try {
            StoredViewContext view = SqlText.parse(text, MullionParser::storedView);
            Access reader = Access.of(planner.catalogManager());
            return new QueryPlanner(
                            planner,
                            text.startsWith(HEADER) ? reader.withinAdministratorsView() : reader,
                            known(Names.of(view.catalog), Names.of(view.database)))
                    .plan(view.query());
        } catch (UserError failure) {
            broken.put(text, failure);
            throw failure;
        } finally {
            beingPlanned.remove(text);
            if (beingPlanned.isEmpty()) {
                broken.clear();
            }
        }
    }

    private static List<String> known(@Nullable String catalog, @Nullable String database) {
        return Stream.of(catalog, database)
                .takeWhile(name -> name != null && !name.isEmpty())
                .toList();
    }
}
