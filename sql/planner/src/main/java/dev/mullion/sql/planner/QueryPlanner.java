package dev.mullion.sql.planner;

import dev.mullion.connector.SnapshotPins;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.dialect.LongExpressions;
import dev.mullion.sql.dialect.StackedExpressions;
import dev.mullion.sql.function.ConstantFolder;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.index.IndexHints;
import dev.mullion.sql.join.JoinHints;
import dev.mullion.sql.join.WrittenOrder;
import dev.mullion.sql.parse.BoundQuery;
import dev.mullion.sql.parse.QueryBuilder;
import dev.mullion.sql.parse.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.planner.calcite.FlinkCalciteSqlValidator;
import org.apache.flink.table.planner.calcite.FlinkPlannerImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.FlinkCalciteCatalogReader;

/** Takes one query from its parse tree to a logical plan. */
final class QueryPlanner {
    private final RelOptCluster cluster;
    private final FlinkPlannerImpl flink;
    private final DialectFunctions functions;
    private final CatalogResolver resolver;

    /** Looks up names in the session's current database. */
    QueryPlanner(PlannerBase planner) {
        this(
                planner,
                Access.of(planner.catalogManager()),
                Views.currentDatabase(planner.catalogManager()));
    }

    QueryPlanner(PlannerBase planner, Access access, List<String> database) {
        this.flink = planner.createFlinkPlanner();
        this.cluster = flink.cluster();
        this.functions = new DialectFunctions(cluster, flink.operatorTable(), this::convert);
        this.resolver = new CatalogResolver(planner, access, functions, database, this::rowType);
    }

    DialectQuery plan(QueryContext query, SqlParserPos mention, ResolvedCatalogTable rows) {
        resolver.standIn(mention, rows);
        return plan(query);
    }

    DialectQuery plan(QueryContext query) {
        return plan(
                builder -> builder.query(query),
                plan -> WrittenOrder.apply(IndexHints.apply(plan, query), SqlText.of(query)),
                () -> SqlText.of(query));
    }

    Optional<ConstantFolder.Value> constant(ExpressionContext expression) {
        return functions.folder().value(new QueryBuilder(resolver).expression(expression));
    }

    boolean isAggregate(String function) {
        return functions
                .find(List.of(function), SqlParserPos.ZERO)
                .filter(SqlOperator::isAggregator)
                .isPresent();
    }

    DialectQuery plan(List<List<ExpressionContext>> rows) {
        return plan(
                builder -> builder.values(rows),
                plan -> plan,
                () ->
                        rows.stream()
                                .map(
                                        row ->
                                                row.stream()
                                                        .map(SqlText::of)
                                                        .collect(
                                                                Collectors.joining(", ", "(", ")")))
                                .collect(Collectors.joining(", ", "VALUES ", "")));
    }

    @SuppressWarnings("try") // The pins act while they are open, without being named.
    private DialectQuery plan(
            Function<QueryBuilder, BoundQuery> build,
            UnaryOperator<RelNode> hints,
            Supplier<String> sql) {
        try (var pins = SnapshotPins.open()) {
            BoundQuery query = build.apply(new QueryBuilder(resolver));
            DialectFunctions.Finished finished = functions.applyCollations(convert(query.node()));
            RelNode plan =
                    hints.apply(
                            finished.plan()
                                    .accept(new LongLimits())
                                    .accept(new JoinHints())
                                    .accept(new RandomConditions())
                                    .accept(new LongUnions())
                                    .accept(new LongExpressions(cluster)));
            return new DialectQuery(
                    named(StackedExpressions.apply(plan), BoundQuery.fieldsFor(query.labels())),
                    query.labels(),
                    finished.collations(),
                    functions.readSession(),
                    sql);
        } catch (CalciteException | ValidationException invalid) {
            throw PlanningErrors.explain(invalid);
        }
    }

    private RelNode convert(SqlNode query) {
        FlinkCalciteCatalogReader reader = resolver.reader();
        SqlValidator validator = validator(reader);
        SqlNode valid = validator.validate(query);
        // ORDER BY may have added columns of its own.
        return named(
                functions.finish(PlanSize.checked(new Converter(validator, reader).convert(valid))),
                validator.getValidatedNodeType(valid).getFieldNames());
    }

    private RelDataType rowType(SqlNode query) {
        SqlValidator validator = validator(resolver.reader());
        return validator.getValidatedNodeType(validator.validate(query));
    }

    private SqlValidator validator(FlinkCalciteCatalogReader reader) {
        SqlValidator.Config config =
                SqlValidator.Config.DEFAULT
                        .withIdentifierExpansion(true)
                        .withDefaultNullCollation(NullCollation.LOW)
                        .withConformance(
                                org.apache.flink.sql.parser.validate.FlinkSqlConformance.DEFAULT)
                        .withTypeCoercionFactory(
                                (factory, validator) ->
                                        new DialectCoercion(factory, validator, functions.types()));
        return new FlinkCalciteSqlValidator(
                flink.operatorTable(),
                reader,
                cluster.getTypeFactory(),
                config,
                flink.createToRelContext(),
                cluster,
                flink.config());
    }

    /** The first columns, under these names. */
    private RelNode named(RelNode plan, List<String> fields) {
        RexBuilder builder = cluster.getRexBuilder();

        List<RexNode> columns =
                builder.identityProjects(plan.getRowType()).subList(0, fields.size());
        return fields.equals(plan.getRowType().getFieldNames())
                ? plan
                : LogicalProject.create(plan, List.of(), columns, fields, Set.of());
    }

    private final class Converter extends SqlToRelConverter {
        Converter(SqlValidator validator, FlinkCalciteCatalogReader reader) {
            super(
                    flink.createToRelContext(),
                    validator,
                    reader,
                    QueryPlanner.this.cluster,
                    functions,
                    flink.sqlToRelConverterConfig());
        }

        /** Skips Calcite's check that the plan is exactly as nullable as the validator foresaw. */
        RelNode convert(SqlNode query) {
            return convertQueryRecursive(query, true, null).rel;
        }
    }
}
