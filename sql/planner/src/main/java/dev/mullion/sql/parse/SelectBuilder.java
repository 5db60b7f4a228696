package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.LimitClauseContext;
import dev.mullion.sql.grammar.MullionParser.OrderByContext;
import dev.mullion.sql.grammar.MullionParser.SelectContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.store.definition.TableDefinition;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds one SELECT with its ORDER BY and LIMIT. */
final class SelectBuilder {
    private final QueryBuilder queries;
    private final Scope scope;
    private final @Nullable SelectContext clauses;
    private final SqlParserPos position;
    private final SelectList list = new SelectList();
    private final SelectNames names;

    private SelectBuilder(
            QueryBuilder queries,
            Scope scope,
            @Nullable SelectContext clauses,
            SqlParserPos position) {
        this.queries = queries;
        this.scope = scope;
        this.clauses = clauses;
        this.position = position;
        this.names = new SelectNames(scope, list, clauses == null ? null : clauses.windowClause());
    }

    static SelectBuilder of(QueryBuilder queries, SelectContext select, Scope outer) {
        Scope scope = outer.with(new FromBuilder(queries, outer).list(select.relation()));
        SelectBuilder builder = new SelectBuilder(queries, scope, select, Positions.of(select));
        select.selectItem()
                .forEach(
                        item ->
                                builder.list.add(
                                        item,
                                        scope,
                                        builder.expressions(SelectNames.Aliases.HIDDEN)));
        return builder;
    }

    /** {@code SELECT * FROM rows}. */
    static SelectBuilder allOf(
            QueryBuilder queries, Relation rows, Scope outer, SqlParserPos position) {
        SelectBuilder builder = new SelectBuilder(queries, outer.with(rows), null, position);
        rows.columns().forEach(builder.list::addColumn);
        return builder;
    }

    BoundQuery build(@Nullable OrderByContext orderBy, @Nullable LimitClauseContext limit) {
        // What a name means in the other clauses depends on what is grouped.
        SqlNodeList groups =
                clauses == null || clauses.groupBy() == null
                        ? null
                        : new GroupByBuilder(
                                        list, expressions(SelectNames.Aliases.AFTER_COLUMNS), names)
                                .build(clauses.groupBy());
        List<String> labels = list.labels();
        if (labels.size() > TableDefinition.MAX_COLUMNS) {
            throw Positions.error(
                    position,
                    "This query has %d columns, and the most is %d. Select fewer."
                            .formatted(labels.size(), TableDefinition.MAX_COLUMNS));
        }
        List<String> fields = BoundQuery.fieldsFor(labels);
        List<SqlNode> items =
                IntStream.range(0, labels.size()).mapToObj(i -> list.build(i, position)).toList();
        List<SortKey> order = orderBy == null ? List.of() : sortKeys(orderBy);
        SqlNode qualify =
                clauses == null || clauses.qualify == null
                        ? null
                        : expressions(SelectNames.Aliases.AFTER_READABLE_COLUMNS)
                                .condition(clauses.qualify);

        SqlSelect select = source(groups);
        // Calcite does not recognise a window call in the ORDER BY of a DISTINCT query as selected.
        if (qualify != null || (isDistinct() && names.windowed() && !order.isEmpty())) {
            select =
                    inTwoSteps(
                            select,
                            items,
                            fields,
                            order,
                            qualify == null ? SqlLiteral.createBoolean(true, position) : qualify);
        } else {
            finish(select, items, fields, order);
            if (!names.windowed()) {
                InheritedOrder.apply(select);
            }
        }
        if (limit != null) {
            limit(select, limit);
        }
        return new BoundQuery(select, labels, fields);
    }

    /** A key of ORDER BY: the result column at {@code index}, or else an expression. */
    private record SortKey(SortItemContext item, int index, @Nullable SqlNode expression) {}

    private List<SortKey> sortKeys(OrderByContext orderBy) {
        List<SortKey> keys = new ArrayList<>();
        for (SortItemContext item : orderBy.sortItem()) {
            List<String> name = SelectList.columnName(item.expression());
            OptionalInt index =
                    name.size() == 1
                            ? list.find(name.get(0), Positions.of(item))
                            : list.ordinal(item.expression());
            SqlNode expression =
                    index.isPresent()
                            ? null
                            : expressions(SelectNames.Aliases.AFTER_READABLE_COLUMNS)
                                    .expression(item.expression());
            // A constant orders nothing, and Calcite would take it for a position.
            if (!(expression instanceof SqlLiteral)) {
                keys.add(new SortKey(item, index.orElse(-1), expression));
            }
        }
        return keys;
    }

    /**
     * FROM, WHERE, GROUP BY and HAVING. Built last, when it is known whether anything aggregates.
     */
    private SqlSelect source(@Nullable SqlNodeList groups) {
        List<SqlNode> conditions = new ArrayList<>();

        SqlNode having = null;
        if (clauses != null) {
            if (clauses.where != null) {
                conditions.add(expressions(SelectNames.Aliases.HIDDEN).condition(clauses.where));
            }

            if (clauses.having != null) {
                having =
                        expressions(SelectNames.Aliases.BEFORE_UNGROUPED_COLUMNS)
                                .condition(clauses.having);
            }
        }
        if (having != null && groups == null && !names.aggregates()) {
            conditions.add(having);
            having = null;
        }
        SqlSelect select = Nodes.select(List.of(), scope.relation().node(), conditions, position);
        // Calcite does not see that an aggregate in ORDER BY alone makes the query aggregate.
        select.setGroupBy(
                groups == null && names.aggregates() ? new SqlNodeList(position) : groups);
        select.setHaving(having);
        return select;
    }

    private boolean isDistinct() {
        return clauses != null
                && clauses.quantifier() != null
                && clauses.quantifier().DISTINCT() != null;
    }

    private void finish(
            SqlSelect select, List<SqlNode> items, List<String> fields, List<SortKey> order) {
        select.setSelectList(Nodes.aliased(items, fields));
        if (isDistinct()) {
            select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(position)));
        }
        if (!order.isEmpty()) {
            select.setOrderBy(
                    new SqlNodeList(
                            order.stream()
                                    .map(
                                            key ->
                                                    ExpressionBuilder.ordered(
                                                            key.expression() == null
                                                                    ? Nodes.integer(
                                                                            key.index() + 1,
                                                                            Positions.of(
                                                                                    key.item()))
                                                                    : key.expression(),
                                                            key.item()))
                                    .toList(),
                            position));
        }
    }

    /** Computes the items, sort keys and QUALIFY in a subquery, and filters and sorts that. */
    private SqlSelect inTwoSteps(
            SqlSelect source,
            List<SqlNode> items,
            List<String> fields,
            List<SortKey> order,
            SqlNode qualify) {
        ComputedColumns computed =
                new ComputedColumns(
                        queries.uniqueAlias("qualified", position), items, fields, position);
        List<SortKey> keys = new ArrayList<>();
        for (SortKey key : order) {
            SqlNode expression = key.expression();
            keys.add(
                    expression == null
                            ? key
                            : new SortKey(
                                    key.item(),
                                    -1,
                                    isDistinct()
                                            ? computed.fromItems(expression)
                                            : computed.add(expression)));
        }
        List<SqlNode> conditions = List.of(computed.add(qualify));
        SqlSelect filtered =
                Nodes.select(List.of(), computed.selectedIn(source), conditions, position);
        finish(
                filtered,
                IntStream.range(0, items.size()).mapToObj(computed::column).toList(),
                fields,
                keys);
        return filtered;
    }

    /** Flink counts offset and limit, and their sum, in 32 bits. A larger limit means "all". */
    private static void limit(SqlSelect select, LimitClauseContext limit) {
        BigInteger offset = limit.offset == null ? BigInteger.ZERO : Parameters.rows(limit.offset);
        BigInteger count = Parameters.rows(limit.count);
        if (offset.bitLength() >= Integer.SIZE) {
            throw Positions.error(
                    limit,
                    "The offset "
                            + offset
                            + " is too large. The most is "
                            + Integer.MAX_VALUE
                            + ".");
        }
        if (offset.signum() > 0) {
            select.setOffset(Nodes.integer(offset.intValue(), Positions.of(limit)));
        }
        if (offset.signum() > 0 || count.bitLength() < Integer.SIZE) {
            select.setFetch(
                    Nodes.integer(
                            count.min(BigInteger.valueOf(Integer.MAX_VALUE).subtract(offset))
                                    .intValue(),
                            Positions.of(limit)));
        }
    }

    private ExpressionBuilder expressions(SelectNames.Aliases aliases) {
        return new ExpressionBuilder(queries, names, aliases);
    }
}
