package dev.mullion.sql.statement.write;

import dev.mullion.sql.grammar.MullionParser.ChangedTableContext;
import dev.mullion.sql.grammar.MullionParser.CommonTableContext;
import dev.mullion.sql.grammar.MullionParser.DeleteContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.JoinContext;
import dev.mullion.sql.grammar.MullionParser.LimitClauseContext;
import dev.mullion.sql.grammar.MullionParser.NamedRelationContext;
import dev.mullion.sql.grammar.MullionParser.NestedRelationContext;
import dev.mullion.sql.grammar.MullionParser.OrderByContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.RelationContext;
import dev.mullion.sql.grammar.MullionParser.RelationPrimaryContext;
import dev.mullion.sql.grammar.MullionParser.TableAliasContext;
import dev.mullion.sql.grammar.MullionParser.UpdateContext;
import dev.mullion.sql.grammar.MullionParser.WithClauseContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.catalog.CatalogManager;
import org.jspecify.annotations.Nullable;

/** The clauses by which a DELETE or UPDATE picks its rows, turned into a query for them. */
final class ChosenRows {
    /** The place where the changed table is named as a source of rows. */
    record Mention(
            QualifiedNameContext name,
            @Nullable IdentifierContext alias,
            List<String> partitions) {}

    private final ParserRuleContext statement;
    private final CatalogManager catalogs;
    private final Mention mention;
    private final List<String> path;
    private final boolean listedInRelations;
    private final List<JoinContext> joins;
    private final List<RelationContext> relations;

    private ChosenRows(
            ParserRuleContext statement,
            @Nullable ChangedTableContext table,
            QualifiedNameContext name,
            List<JoinContext> joins,
            List<RelationContext> relations,
            CatalogManager catalogs) {
        this.statement = statement;
        this.catalogs = catalogs;
        this.joins = joins;
        this.relations = relations;
        boolean plainName = table == null || (table.getChildCount() == 1 && joins.isEmpty());
        Optional<Mention> listed = plainName ? find(name, relations) : Optional.empty();
        listedInRelations = listed.isPresent();
        mention = listed.orElseGet(() -> mention(table, name));
        path = mention.alias() == null ? path(mention.name()) : List.of(Names.of(mention.alias()));
        checkNotCommonTable();
        LimitClauseContext limit = clause(LimitClauseContext.class);
        if (joined() && limit != null) {
            throw Positions.error(
                    limit, "LIMIT cannot be used with several tables. Put it in a subquery.");
        }
    }

    static ChosenRows of(DeleteContext delete, CatalogManager catalogs) {
        ChangedTableContext table = delete.changedTable();
        return new ChosenRows(
                delete,
                table,
                table == null ? delete.picked : table.qualifiedName(),
                List.of(),
                delete.relation(),
                catalogs);
    }

    static ChosenRows of(UpdateContext update, CatalogManager catalogs) {
        ChangedTableContext table = update.changedTable();
        return new ChosenRows(
                update, table, table.qualifiedName(), update.join(), update.joined, catalogs);
    }

    ParserRuleContext statement() {
        return statement;
    }

    Mention mention() {
        return mention;
    }

    /** Whether other tables take part, so that a row may be picked more than once. */
    boolean joined() {
        return !joins.isEmpty() || !relations.isEmpty();
    }

    /** A column of the changed table, as SQL. */
    String column(String name) {
        return Stream.concat(path.stream(), Stream.of(name))
                .map(Names::quote)
                .collect(Collectors.joining("."));
    }

    /** Whether what stands before a column's name means the changed table. */
    boolean isMeantBy(List<String> qualifier) {
        return qualifier.size() <= path.size()
                && same(qualifier, path.subList(path.size() - qualifier.size(), path.size()));
    }

    /** Starts a query with the statement's WITH clause. */
    SplicedQuery begin() {
        return new SplicedQuery(statement).copy(clause(WithClauseContext.class));
    }

    /** Adds FROM and WHERE. An outer join's rows that lack the changed table are left out. */
    SplicedQuery source(SplicedQuery query, ChangedRows rows) {
        query.sql("FROM");
        if (!listedInRelations) {
            query.copy(mention.name()).copy(mention.alias());
            joins.forEach(query::copy);
        }
        for (int i = 0; i < relations.size(); i++) {
            query.sql(i == 0 && listedInRelations ? "" : ",").copy(relations.get(i));
        }
        query.sql("WHERE " + (joined() ? column(rows.mark()) + " IS NOT NULL" : "TRUE"));
        ExpressionContext condition = clause(ExpressionContext.class);
        return condition == null ? query : query.sql("AND (").copy(condition).sql(")");
    }

    /** Adds ORDER BY and LIMIT. Without a limit, the order means nothing. */
    SplicedQuery limit(SplicedQuery query) {
        LimitClauseContext limit = clause(LimitClauseContext.class);
        return limit == null ? query : query.copy(clause(OrderByContext.class)).copy(limit);
    }

    private <T extends ParserRuleContext> @Nullable T clause(Class<T> kind) {
        return statement.getRuleContext(kind, 0);
    }

    private void checkNotCommonTable() {
        WithClauseContext with = clause(WithClauseContext.class);
        for (CommonTableContext table :
                with == null ? List.<CommonTableContext>of() : with.commonTable()) {
            if (same(Names.parts(mention.name()), List.of(Names.of(table)))) {
                throw Positions.error(
                        mention.name(),
                        "'%s' is a WITH query here, which cannot be changed. Rename the query."
                                .formatted(Names.of(table)));
            }
        }
    }

    private List<String> path(QualifiedNameContext name) {
        return Target.of(name, catalogs).id().toList();
    }

    private static boolean same(List<String> left, List<String> right) {
        return left.stream()
                .map(Names::fold)
                .toList()
                .equals(right.stream().map(Names::fold).toList());
    }

    private static Mention mention(@Nullable ChangedTableContext table, QualifiedNameContext name) {
        if (table == null) {
            throw Positions.error(
                    name, "No table or alias '%s' is in FROM.".formatted(SqlText.of(name)));
        }
        if (table.partitionChoice().size() > 1) {
            throw Positions.error(table.partitionChoice(1), "Name the partitions once.");
        }
        return new Mention(
                name, table.identifier(), PartitionChoice.names(table.partitionChoice(0)));
    }

    /** In MySQL's forms the changed table is one of the relations. */
    private Optional<Mention> find(QualifiedNameContext name, List<RelationContext> relations) {
        return relations.stream()
                .flatMap(
                        relation ->
                                Stream.concat(
                                        Stream.of(relation.relationPrimary()),
                                        relation.join().stream().map(JoinContext::relationPrimary)))
                .flatMap(primary -> find(name, primary).stream())
                .findFirst();
    }

    private Optional<Mention> find(QualifiedNameContext name, RelationPrimaryContext primary) {
        if (primary instanceof NestedRelationContext nested) {
            return find(name, nested.relation());
        }
        if (!(primary instanceof NamedRelationContext table)) {
            return Optional.empty();
        }
        TableAliasContext alias = table.tableAlias();
        if (alias == null
                ? !same(path(name), path(table.qualifiedName()))
                : !same(Names.parts(name), List.of(Names.of(alias.identifier())))) {
            return Optional.empty();
        }
        if (table.index != null || (alias != null && alias.identifierList() != null)) {
            throw Positions.error(
                    table, "Name the table that is changed without an index or a column list.");
        }
        return Optional.of(
                new Mention(
                        table.qualifiedName(),
                        alias == null ? null : alias.identifier(),
                        PartitionChoice.names(table.partitionNames())));
    }
}
