package dev.mullion.sql.planner;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.Lookalikes;
import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.TableFunctions;
import dev.mullion.connector.source.Scannable;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.function.DialectFunctions;
import dev.mullion.sql.function.Subquery;
import dev.mullion.sql.parse.BoundQuery;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Resolver;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.statement.Variables;
import dev.mullion.sql.statement.Warnings;
import dev.mullion.store.account.Login;
import dev.mullion.store.account.Privilege;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.CalciteSchemaBuilder;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.QueryOperationCatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.catalog.CatalogCalciteSchema;
import org.apache.flink.table.planner.catalog.CatalogManagerCalciteSchema;
import org.apache.flink.table.planner.catalog.CatalogSchemaTable;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.FlinkCalciteCatalogReader;
import org.apache.flink.table.planner.plan.stats.FlinkStatistic;
import org.jspecify.annotations.Nullable;

/** Looks up the tables of one query, each once, and keeps them where Calcite will find them. */
final class CatalogResolver implements Resolver {
    private static final List<String> TABLE_FUNCTIONS = List.of("local", "numbers");

    private final PlannerBase planner;
    private final CatalogManager catalogs;
    private final Access access;
    private final DialectFunctions functions;
    private final List<String> database;
    private final Function<SqlNode, RelDataType> rowTypes;
    private final boolean streaming;
    private final CalciteSchema root;
    private final Map<List<String>, Resolver.Table> tables = new HashMap<>();
    private final Map<SqlParserPos, ResolvedCatalogTable> standIns = new HashMap<>();
    private int registered;

    /** {@code database} is the catalog and database in which unqualified names are looked up. */
    CatalogResolver(
            PlannerBase planner,
            Access access,
            DialectFunctions functions,
            List<String> database,
            Function<SqlNode, RelDataType> rowTypes) {
        this.rowTypes = rowTypes;
        this.planner = planner;
        this.access = access;
        this.catalogs = planner.catalogManager();
        this.functions = functions;
        this.database = database;
        this.streaming = !planner.getFlinkContext().isBatchMode();
        this.root =
                CalciteSchemaBuilder.asRootSchema(
                        new CatalogManagerCalciteSchema(catalogs, streaming));
    }

    /** Makes the table name at this place read other rows than the catalog's. */
    void standIn(SqlParserPos mention, ResolvedCatalogTable rows) {
        standIns.put(mention, rows);
    }

    FlinkCalciteCatalogReader reader() {
        FlinkCalciteCatalogReader flinks = planner.plannerContext().createCatalogReader(false);
        return new FlinkCalciteCatalogReader(
                root, List.of(), planner.getTypeFactory(), flinks.getConfig());
    }

    @Override
    public Resolver.Table table(List<String> name, Part part, SqlParserPos position) {

        int missing = 3 - name.size();
        if (missing < 0 || missing > database.size() || name.stream().anyMatch(String::isBlank)) {
            throw Positions.error(
                    position,
                    missing > 0 && missing > database.size()
                            ? "No database is selected. Run USE, or write database."
                                    + String.join(".", name)
                                    + "."
                            : "'"
                                    + String.join(".", name)
                                    + "' cannot name a table. Write table, database.table or catalog.database.table.");
        }
        List<String> path =
                Stream.concat(database.subList(0, missing).stream(), name.stream()).toList();

        ResolvedCatalogTable standIn = standIns.get(position);
        if (standIn != null) {
            return register(path, anonymous(path.get(2), standIn));
        }
        access.require(Privilege.READ, ObjectIdentifier.of(path.get(0), path.get(1), path.get(2)));
        if (!part.equals(Part.WHOLE)) {
            return register(
                    path, part(lookUp(path, position).getContextResolvedTable(), part, position));
        }
        return tables.computeIfAbsent(path, key -> register(path, lookUp(path, position)));
    }

    @Override
    public Resolver.Table tableFunction(
            String name, Map<String, String> arguments, SqlParserPos position) {
        if (!name.equals("numbers")) {
            access.requireAdministrator("read from " + name + "()");
        }
        ResolvedCatalogTable table =
                TableFunctions.resolve(name, arguments)
                        .orElseThrow(
                                () ->
                                        Positions.error(
                                                position,
                                                "Unknown table function '"
                                                        + name
                                                        + "'."
                                                        + Suggestions.didYouMean(
                                                                name, TABLE_FUNCTIONS)));
        Warnings.add(planner.catalogManager(), TableFunctions.warnings(table));
        return register(List.of(name), anonymous(name, table));
    }

    @Override
    public Resolver.Table constants(List<String> columns, List<List<RexLiteral>> rows) {
        FlinkTypeFactory factory = planner.getTypeFactory();
        List<RelDataType> types =
                IntStream.range(0, columns.size())
                        .mapToObj(
                                column ->
                                        factory.createTypeWithNullability(
                                                rows.get(0).get(column).getType(),
                                                rows.stream()
                                                        .anyMatch(row -> row.get(column).isNull())))
                        .toList();
        return register(
                List.of("values"),
                new ConstantRows(factory.createStructType(types, columns), rows),
                columns,
                Map.of());
    }

    @Override
    public Resolver.Table lateral(BoundQuery query, Subquery parameters, SqlNode outerColumns) {
        return register(
                List.of("lateral"),
                new LateralTable(
                        () ->
                                parameters.plan(
                                        query.node(),
                                        RelOptUtil.getFieldTypeList(rowTypes.apply(outerColumns)))),
                query.fields(),
                Map.of());
    }

    @Override
    public @Nullable Object variable(String name) {
        return Variables.value(planner.getTableConfig(), name);
    }

    @Override
    public DialectFunctions functions() {
        return functions;
    }

    private CatalogSchemaTable part(ContextResolvedTable table, Part part, SqlParserPos position) {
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
            return new CatalogSchemaTable(
                    rows.asTable(table.getIdentifier()), FlinkStatistic.UNKNOWN(), streaming);
        } catch (UserError unknown) {
            throw Positions.place(position, unknown);
        }
    }

    private CatalogSchemaTable anonymous(String name, ResolvedCatalogTable table) {
        return new CatalogSchemaTable(
                ContextResolvedTable.anonymous(name, table), FlinkStatistic.UNKNOWN(), streaming);
    }

    private CatalogSchemaTable lookUp(List<String> path, SqlParserPos position) {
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
            table = new CatalogSchemaTable(found, FlinkStatistic.UNKNOWN(), streaming);
        }
        // A view that the catalog failed to plan comes unplanned.
        if (found.getResolvedTable() instanceof ResolvedCatalogView view
                && !(view.getOrigin() instanceof QueryOperationCatalogView)) {
            try {
                return new CatalogSchemaTable(
                        ContextResolvedTable.temporary(
                                found.getIdentifier(), Views.planned(planner, view)),
                        FlinkStatistic.UNKNOWN(),
                        streaming);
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

    private Resolver.Table register(List<String> path, CatalogSchemaTable table) {
        ContextResolvedTable found = table.getContextResolvedTable();
        return register(
                path,
                table,
                found.getResolvedSchema().getColumnNames(),
                collations(found.getResolvedTable()));
    }

    private static Map<Integer, Collation> collations(ResolvedCatalogBaseTable<?> resolved) {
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

    private Resolver.Table register(
            List<String> path,
            org.apache.calcite.schema.Table table,
            List<String> columns,
            Map<Integer, Collation> collations) {
        String key = String.join(".", path) + "#" + ++registered;
        root.add(key, table);
        return new Resolver.Table(key, path, columns, collations);
    }

    private static UserError unknown(
            String kind, String name, Set<String> known, SqlParserPos position) {
        return Positions.error(
                position,
                "Unknown " + kind + " '" + name + "'." + Suggestions.didYouMean(name, known));
    }
}
