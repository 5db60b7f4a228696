package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.function.SetOperator;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.CommonTableContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.NestedTermContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryTermContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.grammar.MullionParser.SetOperationContext;
import dev.mullion.sql.grammar.MullionParser.TableTermContext;
import dev.mullion.sql.grammar.MullionParser.ValuesRowContext;
import dev.mullion.sql.grammar.MullionParser.ValuesTermContext;
import dev.mullion.sql.grammar.MullionParser.WithClauseContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.calcite.shaded.com.google.common.collect.Iterables;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * Builds the Calcite tree of a query. Names are resolved here, by MySQL's rules: Calcite sees only
 * qualified columns, with stars, aliases, USING and common tables already expanded.
 */
public final class QueryBuilder {
    /** Each use of a common table is a copy, so a short text can stand for a huge query. */
    public static final int MAX_TABLES = 1_000;

    /** A shorter UNION ALL of constants is planned as it is written. */
    private static final int LEAST_ROWS_AS_DATA = 65;

    private final Resolver resolver;
    private final Map<String, Integer> aliasUses = new HashMap<>();
    private int tables;
    private int depth;

    public QueryBuilder(Resolver resolver) {
        this.resolver = resolver;
    }

    public BoundQuery query(QueryContext query) {
        return result(untyped(query, Scope.EMPTY));
    }

    public BoundQuery values(List<List<ExpressionContext>> rows) {
        return result(values(rows, Scope.EMPTY));
    }

    /** An expression that stands outside any query. */
    public SqlNode expression(ExpressionContext expression) {
        return new ExpressionBuilder(this, Scope.EMPTY).expression(expression);
    }

    /** A NULL string can be loaded into a column of any type. */
    private BoundQuery result(BoundQuery query) {
        return NullColumns.typed(query, VarCharType.STRING_TYPE, resolver.functions());
    }

    Resolver resolver() {
        return resolver;
    }

    /** A name for Calcite that no other table of the statement has, so that none hides another. */
    String uniqueAlias(String name, SqlParserPos position) {
        countTables(1, position);
        String alias = name.isEmpty() ? "table" : name.replace('$', '_');
        int uses = aliasUses.merge(alias, 1, Integer::sum);
        return uses == 1 ? alias : alias + "$" + uses;
    }

    private void countTables(int more, SqlParserPos position) {
        tables += more;
        if (tables > MAX_TABLES) {
            throw Positions.place(position, tooManyTables());
        }
    }

    public static UserError tooManyTables() {
        return new UserError(
                "The query has more than "
                        + MAX_TABLES
                        + " tables, subqueries and computed rows, counting each use of a view or a WITH query. Store some of its parts in tables.");
    }

    /** Builds one level of the tree, within the limit on nesting. */
    <T> T nested(ParserRuleContext node, Supplier<T> build) {
        if (++depth > SqlText.MAX_DEPTH) {
            throw SqlText.tooDeep(node.getStart());
        }
        T built = build.get();
        depth--;
        return built;
    }

    /** A NULL of the narrowest number gives way to whatever type it meets. */
    BoundQuery query(QueryContext query, Scope outer) {
        return NullColumns.typed(untyped(query, outer), new TinyIntType(), resolver.functions());
    }

    private BoundQuery untyped(QueryContext query, Scope outer) {
        Scope scope =
                query.withClause() == null ? outer : withCommonTables(query.withClause(), outer);
        if (query.queryTerm() instanceof SelectTermContext term) {
            return nested(
                    query,
                    () ->
                            SelectBuilder.of(this, term.select(), scope)
                                    .build(query.orderBy(), query.limitClause()));
        }
        BoundQuery body = term(query.queryTerm(), scope);
        if (query.orderBy() == null && query.limitClause() == null) {
            return body;
        }
        Relation rows =
                new FromBuilder(this, scope).derived(result(body), null, Positions.of(query));
        return SelectBuilder.allOf(this, rows, scope, Positions.of(query))
                .build(query.orderBy(), query.limitClause());
    }

    private Scope withCommonTables(WithClauseContext with, Scope outer) {
        Scope scope = outer;
        Set<String> names = new HashSet<>();
        for (CommonTableContext table : with.commonTable()) {
            String name = Names.of(table.identifier());
            if (!names.add(name)) {
                throw Positions.error(table, "WITH defines '" + name + "' twice.");
            }
            Scope before =
                    with.RECURSIVE() == null
                            ? scope
                            : scope.withCommonTable(
                                    name,
                                    () -> {
                                        throw Positions.error(
                                                table,
                                                "'"
                                                        + name
                                                        + "' refers to itself, and recursive queries are not supported. For a series, use numbers().");
                                    });
            scope =
                    scope.withCommonTable(
                            name,
                            () -> query(table.query(), before).renamed(table.identifierList()));
        }
        return scope;
    }

    private BoundQuery term(QueryTermContext term, Scope scope) {
        return nested(
                term,
                () -> {
                    if (term instanceof SelectTermContext select) {
                        return SelectBuilder.of(this, select.select(), scope).build(null, null);
                    }
                    if (term instanceof NestedTermContext nested) {
                        return untyped(nested.query(), scope);
                    }
                    if (term instanceof ValuesTermContext values) {
                        return values(
                                ValuesRows.all(values).stream()
                                        .map(ValuesRowContext::expression)
                                        .toList(),
                                scope);
                    }
                    if (term instanceof TableTermContext table) {
                        Relation rows =
                                new FromBuilder(this, scope).named(table.qualifiedName(), null);
                        return SelectBuilder.allOf(this, rows, scope, Positions.of(term))
                                .build(null, null);
                    }
                    return setOperation((SetOperationContext) term, scope);
                });
    }

    private BoundQuery values(List<List<ExpressionContext>> rows, Scope scope) {
        ExpressionBuilder expressions = new ExpressionBuilder(this, scope);
        int width = rows.get(0).size();
        for (List<ExpressionContext> row : rows) {
            if (row.size() != width) {
                throw Positions.error(
                        row.get(0),
                        "This row has "
                                + row.size()
                                + " values, but the first row has "
                                + width
                                + ".");
            }
        }
        SqlParserPos position = Positions.of(rows.get(0).get(0));
        List<String> names = IntStream.range(0, width).mapToObj(i -> "column_" + i).toList();
        List<List<SqlNode>> cells = rows.stream().map(expressions::expressions).toList();
        Optional<BoundQuery> constants =
                rows.size() == 1 ? Optional.empty() : constantRows(cells, names, scope, position);
        if (constants.isPresent()) {
            return constants.get();
        }
        countTables(rows.size(), position);
        List<SqlNode> selects =
                cells.stream()
                        .<SqlNode>map(
                                row ->
                                        Nodes.select(
                                                Nodes.aliased(row, names),
                                                null,
                                                List.of(),
                                                position))
                        .toList();
        return new BoundQuery(
                Nodes.balanced(new SetOperator(SqlStdOperatorTable.UNION_ALL), selects),
                names,
                names);
    }

    private Optional<BoundQuery> constantRows(
            List<List<SqlNode>> cells, List<String> names, Scope scope, SqlParserPos position) {
        return resolver.functions()
                .folder()
                .rows(cells)
                .map(
                        rows ->
                                new FromBuilder(this, scope)
                                        .table(resolver.constants(names, rows), null, position))
                .map(table -> SelectBuilder.allOf(this, table, scope, position).build(null, null));
    }

    /** Whether it is SELECT and a list of values, with no other clause. */
    private static boolean isOneRow(QueryTermContext term) {
        return term instanceof SelectTermContext select
                && select.select().getStop()
                        == Iterables.getLast(select.select().selectItem()).getStop();
    }

    private static List<SqlNode> items(BoundQuery row) {
        return ((SqlSelect) row.node())
                .getSelectList().stream()
                        .map(item -> ((SqlCall) item).<SqlNode>operand(0))
                        .toList();
    }

    private BoundQuery setOperation(SetOperationContext operation, Scope scope) {
        SqlOperator operator = operator(operation);
        boolean associative = operator.getKind() != SqlKind.EXCEPT;
        List<QueryTermContext> terms =
                associative
                        ? Nodes.chain(
                                operation,
                                QueryTermContext.class,
                                term ->
                                        term instanceof SetOperationContext link
                                                && operator(link).equals(operator))
                        : operation.queryTerm();
        List<BoundQuery> inputs = terms.stream().map(term -> term(term, scope)).toList();
        BoundQuery first = inputs.get(0);
        for (int i = 1; i < inputs.size(); i++) {
            int width = inputs.get(i).labels().size();
            if (width != first.labels().size()) {
                throw Positions.error(
                        terms.get(i),
                        "This side of "
                                + operator.getName()
                                + " has "
                                + width
                                + " columns, but the first has "
                                + first.labels().size()
                                + ".");
            }
        }
        long rows = terms.stream().filter(QueryBuilder::isOneRow).count();
        Optional<BoundQuery> constants =
                rows == terms.size()
                                && rows >= LEAST_ROWS_AS_DATA
                                && operator.equals(new SetOperator(SqlStdOperatorTable.UNION_ALL))
                        ? constantRows(
                                inputs.stream().map(QueryBuilder::items).toList(),
                                first.fields(),
                                scope,
                                Positions.of(operation))
                        : Optional.empty();
        countTables(constants.isPresent() ? 0 : (int) rows, Positions.of(operation));
        return new BoundQuery(
                constants
                        .map(BoundQuery::node)
                        .orElseGet(
                                () ->
                                        Nodes.balanced(
                                                operator,
                                                inputs.stream().map(BoundQuery::node).toList())),
                first.labels(),
                first.fields());
    }

    private static SqlOperator operator(SetOperationContext operation) {
        boolean all = operation.quantifier() != null && operation.quantifier().ALL() != null;
        return new SetOperator(
                switch (operation.operator.getType()) {
                    case MullionLexer.UNION ->
                            all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
                    case MullionLexer.INTERSECT ->
                            all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
                    default -> all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
                });
    }
}
