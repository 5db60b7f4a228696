package dev.mullion.sql.planner;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.Lookalikes;
import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.source.Scannable;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Resolver;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.account.Login;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.CalciteSchemaBuilder;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.QueryOperationCatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.planner.catalog.CatalogCalciteSchema;
import org.apache.flink.table.planner.catalog.CatalogManagerCalciteSchema;
import org.apache.flink.table.planner.catalog.CatalogSchemaTable;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.stats.FlinkStatistic;

/** Finds tables and views in the session's catalogs, in the form that Calcite plans. */
final class CatalogTables {
    private final PlannerBase planner;
    private final CatalogManager catalogs;
    private final boolean streaming;

    CatalogTables(PlannerBase planner) {
        this.planner = planner;
        this.catalogs = planner.catalogManager();
        this.streaming = !planner.getFlinkContext().isBatchMode();
    }

    CalciteSchema newRoot() {
        return CalciteSchemaBuilder.asRootSchema(
                new CatalogManagerCalciteSchema(catalogs, streaming));
    }

    CatalogSchemaTable lookUp(List<String> path, SqlParserPos position) {
        String catalog = path.get(0);
        if (!catalogs.schemaExists(catalog)) {
            throw unknown("catalog", catalog, catalogs.listSchemas(), position);
        }
        if (!catalogs.schemaExists(catalog, path.get(1))) {
            throw unknown("database", path.get(1), catalogs.listSchemas(catalog), position);
        }
        org.apache.calcite.schema.Schema schema =
                new CatalogCalciteSchema(catalog, catalogs, streaming).getSubSchema(path.get(1));
        if (!(requireNonNull(schema).getTable(path.get(2)) instanceof CatalogSchemaTable table)) {
            throw unknown(
                    "table", path.get(2), catalogs.listTables(catalog, path.get(1)), position);
        }
        ContextResolvedTable found = table.getContextResolvedTable();
        // The catalog keeps a temporary view's first plan, with its snapshots and its runtime mode.
        if (found.isTemporary()
                && found.getResolvedTable().getOrigin() instanceof QueryOperationCatalogView planned
                && planned.getOriginalView().isPresent()) {
            found =
                    ContextResolvedTable.temporary(
                            found.getIdentifier(),
                            catalogs.resolveCatalogView(planned.getOriginalView().get()));
            table = plannable(found);
        }
        // A view that the catalog failed to plan comes unplanned.
        if (found.getResolvedTable() instanceof ResolvedCatalogView view
                && !(view.getOrigin() instanceof QueryOperationCatalogView)) {
            try {
                return plannable(
                        ContextResolvedTable.temporary(
                                found.getIdentifier(), Views.planned(planner, view)));
            } catch (UserError | ValidationException failure) {
                if (failure instanceof UserError error && Login.isDenial(error)) {
                    throw error;
                }
                throw Positions.error(
                        position,
                        "The view '"
                                + path.get(2)
                                + "' no longer works. "
                                + Positions.unplaced(PlanningErrors.explain(failure)));
            }
        }
        return table;
    }

    CatalogSchemaTable part(ContextResolvedTable table, Resolver.Part part, SqlParserPos position) {
        if (!(table.getResolvedTable().getOrigin() instanceof ProvidedTable provided
                && provided.source() instanceof StoredRows whole)) {
            throw Positions.error(
                    position,
                    "Only a stored table has indexes and partitions. Remove INDEX or PARTITION.");
        }
        try {
            StoredRows rows = part.index() == null ? whole : whole.only(part.index());
            if (!part.partitions().isEmpty()) {
                rows =
                        rows.with(
                                rows.reading()
                                        .withPartitions(
                                                rows.snapshot()
                                                        .metadata()
                                                        .partitionIds(
                                                                rows.name(), part.partitions())));
            }
            return plannable(rows.asTable(table.getIdentifier()));
        } catch (UserError unknown) {
            throw Positions.place(position, unknown);
        }
    }

    CatalogSchemaTable anonymous(String name, ResolvedCatalogTable table) {
        return plannable(ContextResolvedTable.anonymous(name, table));
    }

    static Map<Integer, Collation> collations(ResolvedCatalogBaseTable<?> resolved) {
        CatalogBaseTable table = resolved.getOrigin();
        if (table instanceof QueryOperationCatalogView view) {
            return DialectQuery.collations(view.getQueryOperation());
        }
        Map<Integer, Collation> collations = new HashMap<>();
        Scannable source =
                table instanceof ProvidedTable provided
                        ? provided.source()
                        : Lookalikes.original(resolved).orElse(null);
        if (source != null) {
            Ord.forEach(
                    source.columns(),
                    (column, position) -> {
                        if (column.collation() != null) {
                            collations.put(position, Collation.named(column.collation()));
                        }
                    });
        }
        return collations;
    }

    private static UserError unknown(
            String kind, String name, Set<String> known, SqlParserPos position) {
        return Positions.error(
                position,
                "Unknown " + kind + " '" + name + "'." + Suggestions.didYouMean(name, known));
    }

    private CatalogSchemaTable plannable(ContextResolvedTable table) {
        return new CatalogSchemaTable(table, FlinkStatistic.UNKNOWN(), streaming);
    }
}
