package dev.mullion.sql.parse;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.grammar.MullionParser.FunctionRelationContext;
import dev.mullion.sql.grammar.MullionParser.JoinContext;
import dev.mullion.sql.grammar.MullionParser.NamedRelationContext;
import dev.mullion.sql.grammar.MullionParser.NestedRelationContext;
import dev.mullion.sql.grammar.MullionParser.PartitionNamesContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryRelationContext;
import dev.mullion.sql.grammar.MullionParser.RelationContext;
import dev.mullion.sql.grammar.MullionParser.RelationPrimaryContext;
import dev.mullion.sql.grammar.MullionParser.TableAliasContext;
import dev.mullion.sql.grammar.MullionParser.UnnestRelationContext;
import dev.mullion.sql.grammar.MullionParser.WindowRelationContext;
import dev.mullion.sql.grammar.MullionParser.WindowTableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the tables and joins of a FROM clause. */
final class FromBuilder {
    /** The name of each subquery that has no alias. */
    static final List<String> UNNAMED = List.of("subquery");

    /** The optimizer's work grows with the cube of the tables in a join. */
    private static final int MAX_JOINED = 100;

    private final QueryBuilder queries;
    private final Scope outer;

    FromBuilder(QueryBuilder queries, Scope outer) {
        this.queries = queries;
        this.outer = outer;
    }

    /** Relations separated by commas. */
    Relation list(List<RelationContext> relations) {
        Relation all = Relation.NONE;
        for (RelationContext relation : relations) {
            LateralViewBuilder views = new LateralViewBuilder(queries, outer);
            Relation next =
                    views.add(primary(relation.relationPrimary(), all), relation.lateralView());
            for (JoinContext join : relation.join()) {
                Relation right = views.add(primary(join.relationPrimary(), next), join.before);
                next =
                        views.add(
                                new JoinBuilder(queries, outer, join).build(next, right),
                                join.after);
                checkJoined(next, join);
            }
            all = all.node() == null ? next : JoinBuilder.cross(all, next, Positions.of(relation));
            checkJoined(all, relation);
        }
        return all;
    }

    private static void checkJoined(Relation joined, ParserRuleContext last) {
        if (joined.tables().size() > MAX_JOINED) {
            throw Positions.error(
                    last,
                    "A FROM clause can join %d tables. Store some of the joins in a table."
                            .formatted(MAX_JOINED));
        }
    }

    Relation named(QualifiedNameContext name, @Nullable TableAliasContext alias) {
        return named(name, Resolver.Part.WHOLE, alias);
    }

    private Relation named(
            QualifiedNameContext name, Resolver.Part part, @Nullable TableAliasContext alias) {
        List<String> parts = Names.parts(name);
        SqlParserPos position = Positions.of(name);
        Optional<Supplier<BoundQuery>> common =
                parts.size() == 1 ? outer.commonTable(parts.get(0)) : Optional.empty();
        if (common.isPresent()) {
            if (!part.equals(Resolver.Part.WHOLE)) {
                throw Positions.error(
                        name, "A WITH query has no indexes or partitions. Name them inside it.");
            }
            return relation(common.get().get(), parts, alias, position);
        }
        Resolver.Table table = queries.resolver().table(parts, part, position);
        // The qualifier of a column is spelt as in FROM, whatever case the catalog keeps.
        List<String> path =
                new ArrayList<>(table.path().subList(0, table.path().size() - parts.size()));
        path.addAll(parts);
        SqlNode node = TableOptions.withHint(new SqlIdentifier(table.key(), position), name);
        return relation(
                new BoundQuery(node, table.columns(), table.columns()),
                table.collations(),
                path,
                alias,
                position);
    }

    Relation table(Resolver.Table table, @Nullable TableAliasContext alias, SqlParserPos position) {
        return relation(
                new BoundQuery(
                        new SqlIdentifier(table.key(), position), table.columns(), table.columns()),
                table.path(),
                alias,
                position);
    }

    Relation derived(BoundQuery query, @Nullable TableAliasContext alias, SqlParserPos position) {
        return relation(query, UNNAMED, alias, position);
    }

    /** {@code before} holds the relations to the left, which only LATERAL and UNNEST may read. */
    private Relation primary(RelationPrimaryContext primary, Relation before) {
        SqlParserPos position = Positions.of(primary);
        if (primary instanceof NamedRelationContext named) {
            return named(named.qualifiedName(), part(named), named.tableAlias());
        }
        if (primary instanceof QueryRelationContext subquery) {
            return subquery.LATERAL() == null
                    ? derived(
                            queries.query(subquery.query(), outer), subquery.tableAlias(), position)
                    : lateral(subquery, before);
        }
        if (primary instanceof FunctionRelationContext function) {
            String name = Names.fold(Names.of(function.identifier()));
            return table(
                    queries.resolver()
                            .tableFunction(
                                    name,
                                    TableOptions.arguments(function.tableArgument()),
                                    position),
                    function.tableAlias(),
                    position);
        }
        if (primary instanceof WindowRelationContext windows) {
            WindowTableContext call = windows.windowTable();
            Relation input =
                    call.query() == null
                            ? named(call.qualifiedName(), null)
                            : derived(queries.query(call.query(), outer), null, position);
            return relation(
                    new WindowTableBuilder(call, input).build(),
                    List.of(input.tables().get(0).name()),
                    windows.tableAlias(),
                    position);
        }
        if (primary instanceof UnnestRelationContext unnest) {
            return unnest(unnest, before);
        }
        return list(((NestedRelationContext) primary).relation());
    }

    private static Resolver.Part part(NamedRelationContext table) {
        PartitionNamesContext listed = table.partitionNames();
        List<String> partitions = List.of();
        if (listed != null) {
            partitions =
                    listed.identifier() != null
                            ? List.of(Names.of(listed.identifier()))
                            : Names.list(listed.identifierList());
        }
        return new Resolver.Part(table.index == null ? null : Names.of(table.index), partitions);
    }

    private Relation lateral(QueryRelationContext lateral, Relation before) {
        SqlParserPos position = Positions.of(lateral);
        BoundSubquery subquery = BoundSubquery.of(queries, lateral.query(), outer.with(before));
        BoundQuery query = subquery.query();
        if (!subquery.parameters().isCorrelated()) {
            return derived(query, lateral.tableAlias(), position);
        }
        if (before.node() == null) {
            throw Positions.error(lateral, "LATERAL has no table to its left. Leave the word out.");
        }
        Resolver.Table table =
                queries.resolver()
                        .lateral(
                                query,
                                subquery.parameters(),
                                Nodes.select(
                                        subquery.parameters().outerColumns(),
                                        before.node(),
                                        List.of(),
                                        position));
        Relation rows =
                derived(
                        new BoundQuery(
                                new SqlIdentifier(table.key(), position),
                                query.labels(),
                                query.fields()),
                        lateral.tableAlias(),
                        position);
        return new Relation(
                rows.node(),
                rows.tables(),
                rows.columns(),
                subquery.parameters()
                        .lateral(query.node(), rows.columns().get(0).at(position), position));
    }

    private Relation unnest(UnnestRelationContext unnest, Relation before) {
        SqlParserPos position = Positions.of(unnest);
        TableAliasContext alias = unnest.tableAlias();
        List<String> labels =
                alias == null || alias.identifierList() == null
                        ? List.of("unnest")
                        : Names.list(alias.identifierList());
        SqlNode array =
                new ExpressionBuilder(queries, outer.with(before)).expression(unnest.expression());
        if (SqlUtil.isNullLiteral(array, false)) {
            throw Positions.error(unnest, "UNNEST takes an array. CAST this NULL to one.");
        }
        return relation(
                new BoundQuery(
                        SqlStdOperatorTable.UNNEST.createCall(position, array),
                        labels,
                        BoundQuery.fieldsFor(labels)),
                List.of("unnest"),
                alias,
                position);
    }

    private Relation relation(
            BoundQuery source,
            List<String> name,
            @Nullable TableAliasContext alias,
            SqlParserPos position) {
        return relation(source, Map.of(), name, alias, position);
    }

    private Relation relation(
            BoundQuery source,
            Map<Integer, Collation> collations,
            List<String> name,
            @Nullable TableAliasContext alias,
            SqlParserPos position) {
        List<String> path = alias == null ? name : List.of(Names.of(alias.identifier()));
        List<String> labels =
                source.renamed(alias == null ? null : alias.identifierList()).labels();
        String unique = queries.uniqueAlias(path.get(path.size() - 1), position);
        List<SqlNode> operands =
                new ArrayList<>(List.of(source.node(), new SqlIdentifier(unique, position)));
        if (source.node().getKind() == SqlKind.UNNEST) {
            source.fields().forEach(field -> operands.add(new SqlIdentifier(field, position)));
        }
        List<Column> columns =
                IntStream.range(0, labels.size())
                        .mapToObj(
                                i ->
                                        collated(
                                                Column.of(
                                                        labels.get(i),
                                                        unique,
                                                        source.fields().get(i)),
                                                collations.get(i)))
                        .toList();
        return new Relation(
                SqlStdOperatorTable.AS.createCall(position, operands),
                List.of(new Relation.Table(path, columns)),
                columns,
                null);
    }

    private Column collated(Column column, @Nullable Collation collation) {
        return collation == null
                ? column
                : new Column(
                        column.name(),
                        at ->
                                queries.resolver()
                                        .functions()
                                        .collatedColumn(column.at(at), collation));
    }
}
