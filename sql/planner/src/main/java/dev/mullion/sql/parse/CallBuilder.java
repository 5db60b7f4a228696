package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.IntervalContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryTermContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.sql.subquery.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds a call of a scalar, aggregate or window function. */
final class CallBuilder {
    private static final Set<String> TAKE_INTERVAL =
            Set.of("date_add", "date_sub", "adddate", "subdate");
    private static final Set<String> TAKE_UNIT = Set.of("timestampadd", "timestampdiff");

    private static final Set<String> GIVE_JSON = Set.of("json_arrayagg", "json_objectagg");

    /** The lists that take ORDER BY, and how many arguments each has at most. */
    private static final Map<String, Integer> ORDERED_LISTS =
            Map.of(
                    "array_agg",
                    1,
                    "json_arrayagg",
                    1,
                    "collect_list",
                    2,
                    "group_array",
                    2,
                    "collect_set",
                    2,
                    "group_uniq_array",
                    2);

    private final ExpressionBuilder builder;
    private final FunctionCallContext call;
    private final SqlParserPos position;
    private final List<String> path;
    private final String name;

    CallBuilder(ExpressionBuilder builder, FunctionCallContext call) {
        this.builder = builder;
        this.call = call;
        this.position = Positions.of(call);
        QualifiedNameContext qualified = call.functionName().qualifiedName();
        this.path =
                qualified == null ? List.of(call.functionName().getText()) : Names.parts(qualified);
        this.name = Names.fold(String.join(".", path));
    }

    /** A date moved by an interval, whose unit becomes a third argument. */
    static SqlNode shift(
            ExpressionBuilder builder, String function, SqlNode date, IntervalContext interval) {
        ExpressionBuilder.Interval simple = builder.interval(interval);
        return builder.call(
                function,
                interval,
                date,
                simple.count(),
                Literals.node(simple.unit(), Positions.of(interval.unit)));
    }

    /** A JSON aggregate's text is marked as JSON, so that the functions around it nest it. */
    SqlNode build() {
        return GIVE_JSON.contains(name) ? builder.call("$to_json", call, plain()) : plain();
    }

    private SqlNode plain() {
        if (call.over() != null) {
            return builder.windowCall(call);
        }
        SqlOperator operator = operator();
        if (operator.requiresOver() || !call.nullTreatment().isEmpty()) {
            throw builder.error(call, name + "() needs an OVER clause here.");
        }
        if (operator.isAggregator()) {
            builder.functions().checkGroupable(operator, position);
            ExpressionBuilder inside = builder.enterAggregate();
            SqlCall aggregate = inside.aggregateCall(call);
            if (Nodes.contains(aggregate, Subquery::isParameter)
                    && !Nodes.contains(aggregate, SqlIdentifier.class::isInstance)) {
                throw builder.error(
                        call,
                        "This "
                                + name
                                + "() reads only columns of the outer query, so it would aggregate that query's rows. Compute it there first, with WITH.");
            }
            return call.filterClause() == null
                    ? aggregate
                    : SqlStdOperatorTable.FILTER.createCall(
                            position,
                            aggregate,
                            inside.condition(call.filterClause().expression()));
        }
        if (call.quantifier() != null
                || call.STAR() != null
                || call.orderBy() != null
                || call.separator != null
                || call.filterClause() != null) {
            throw builder.error(
                    call,
                    name
                            + "() is not an aggregate, so it takes no *, DISTINCT, ORDER BY or FILTER.");
        }
        return SelectNames.RANDOM_FUNCTIONS.contains(name)
                ? drawnHere(scalar(operator))
                : scalar(operator);
    }

    /**
     * The optimizer takes equal calls for one value, so a random one bears its place. Where an
     * expression must match a key of GROUP BY or DISTINCT, it bears the place of its SELECT.
     */
    private SqlNode drawnHere(SqlNode random) {
        ParserRuleContext query = call;
        while (query.getParent() != null
                && !(query instanceof QueryTermContext || query instanceof QueryContext)) {
            query = query.getParent();
        }
        ParserRuleContext term = query instanceof QueryContext whole ? whole.queryTerm() : query;
        boolean hasKeys =
                term instanceof SelectTermContext plain
                        && (draws(plain.select().groupBy())
                                || (plain.select().quantifier() != null
                                        && term.getParent() instanceof QueryContext ordered
                                        && draws(ordered.orderBy())));
        SqlParserPos place = Positions.of(hasKeys ? term : call);
        return builder.call("$once", call, random, Literals.node(place.toString(), position));
    }

    private static boolean draws(@Nullable ParserRuleContext clause) {
        return clause != null
                && Subtrees.of(clause).stream()
                        .anyMatch(
                                node ->
                                        node instanceof FunctionCallContext function
                                                && SelectNames.RANDOM_FUNCTIONS.contains(
                                                        Names.fold(
                                                                function.functionName()
                                                                        .getText()
                                                                        .replace("`", ""))));
    }

    SqlCall aggregate() {
        SqlOperator operator = operator();
        if (!operator.isAggregator() || (call.over() != null && name.startsWith("grouping"))) {
            throw builder.error(
                    call,
                    name
                            + "() is neither an aggregate nor a window function, so it takes no OVER.");
        }
        if (call.orderBy() != null
                && !name.equals("group_concat")
                && !ORDERED_LISTS.containsKey(name)) {
            throw builder.error(
                    call.orderBy(),
                    "ORDER BY inside "
                            + name
                            + "() is not supported. Only group_concat and the aggregates that make lists take it.");
        }
        if (call.STAR() != null && (!name.equals("count") || call.quantifier() != null)) {
            throw builder.error(call, "Only count(*) takes a *. Name the columns.");
        }
        List<SqlNode> operands =
                builder.expressions(call.arguments).stream().map(builder::typed).toList();
        if (name.equals("count") && operands.isEmpty()) {
            return SqlStdOperatorTable.COUNT.createCall(position, SqlIdentifier.star(position));
        }
        if (call.separator != null) {
            operands =
                    List.of(
                            builder.functions().call("concat", position, operands),
                            Literals.node(Names.text(call.separator), position));
        }
        boolean distinct = call.quantifier() != null && call.quantifier().DISTINCT() != null;
        if (name.equals("group_concat")) {
            return groupConcat(operands, distinct);
        }
        if (call.orderBy() != null && operands.size() <= ORDERED_LISTS.getOrDefault(name, 0)) {
            return ordered("$" + name, operands, (long) Integer.MAX_VALUE, distinct);
        }
        return operator.createCall(
                distinct ? SqlSelectKeyword.DISTINCT.symbol(position) : null, position, operands);
    }

    private SqlCall groupConcat(List<SqlNode> operands, boolean distinct) {
        if (operands.isEmpty() || operands.size() > 2) {
            throw builder.error(
                    call,
                    "group_concat() takes a value and a separator. To join several values, add SEPARATOR ','.");
        }
        return ordered(name, operands, ",", distinct);
    }

    /** Passes a value, a second argument, DISTINCT as a boolean, and the sort keys. */
    private SqlCall ordered(
            String function, List<SqlNode> operands, Object second, boolean distinct) {
        List<SqlNode> all = new ArrayList<>(operands);
        if (all.size() == 1) {
            all.add(Literals.node(second, position));
        }
        all.add(Literals.node(distinct, position));
        all.add(Literals.node("", position)); // A first key, for when there is no other.
        for (SortItemContext item :
                call.orderBy() == null ? List.<SortItemContext>of() : call.orderBy().sortItem()) {
            ExpressionContext key =
                    SelectList.ordinal(item.expression(), call.arguments.size()).stream()
                            .mapToObj(call.arguments::get)
                            .findFirst()
                            .orElse(item.expression());
            boolean descending = item.DESC() != null;
            boolean nullsFirst = item.nulls == null ? !descending : item.FIRST() != null;
            all.add(
                    builder.call(
                            "$sort_key",
                            item,
                            builder.typed(builder.expression(key)),
                            Literals.node(descending, position),
                            Literals.node(nullsFirst, position)));
        }
        return builder.functions().call(function, position, all);
    }

    private SqlNode scalar(SqlOperator operator) {
        List<ExpressionContext> arguments = call.arguments;
        if (TAKE_INTERVAL.contains(name)
                && arguments.size() == 2
                && arguments.get(1) instanceof PlainContext plain
                && plain.value() instanceof IntervalContext interval) {
            return shift(builder, name, builder.expression(arguments.get(0)), interval);
        }
        if (TAKE_UNIT.contains(name) && arguments.size() == 3) {
            SqlNode unit = Literals.node(Names.of(arguments.get(0)), position);
            return builder.call(
                    name,
                    call,
                    unit,
                    builder.expression(arguments.get(1)),
                    builder.expression(arguments.get(2)));
        }
        return operator.createCall(position, builder.expressions(arguments));
    }

    private SqlOperator operator() {
        return builder.functions()
                .find(path, position)
                .orElseThrow(
                        () ->
                                builder.error(
                                        call,
                                        "Unknown function '"
                                                + String.join(".", path)
                                                + "'."
                                                + Suggestions.didYouMean(
                                                        name, builder.functions().names())));
    }
}
