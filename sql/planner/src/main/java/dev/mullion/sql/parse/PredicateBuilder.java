package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.BetweenContext;
import dev.mullion.sql.grammar.MullionParser.ComparatorContext;
import dev.mullion.sql.grammar.MullionParser.ComparisonContext;
import dev.mullion.sql.grammar.MullionParser.ConjunctionContext;
import dev.mullion.sql.grammar.MullionParser.DisjunctionContext;
import dev.mullion.sql.grammar.MullionParser.DistinctTestContext;
import dev.mullion.sql.grammar.MullionParser.ExclusionContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.InListContext;
import dev.mullion.sql.grammar.MullionParser.InQueryContext;
import dev.mullion.sql.grammar.MullionParser.LikeContext;
import dev.mullion.sql.grammar.MullionParser.NegationContext;
import dev.mullion.sql.grammar.MullionParser.QuantifiedContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.RegexpContext;
import dev.mullion.sql.grammar.MullionParser.TruthTestContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import java.util.Map;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds comparisons and logic: the alternatives of the rule {@code expression}. */
final class PredicateBuilder extends MullionParserBaseVisitor<SqlNode> {
    private static final Map<String, SqlKind> COMPARISONS =
            Map.of(
                    "=",
                    SqlKind.EQUALS,
                    "<>",
                    SqlKind.NOT_EQUALS,
                    "<",
                    SqlKind.LESS_THAN,
                    "<=",
                    SqlKind.LESS_THAN_OR_EQUAL,
                    ">",
                    SqlKind.GREATER_THAN,
                    ">=",
                    SqlKind.GREATER_THAN_OR_EQUAL);

    private final ExpressionBuilder builder;

    PredicateBuilder(ExpressionBuilder builder) {
        this.builder = builder;
    }

    @Override
    public SqlNode visitComparison(ComparisonContext comparison) {
        return builder.call(
                name(comparison.comparator()),
                comparison,
                builder.expression(comparison.expression()),
                builder.value(comparison.value()));
    }

    @Override
    public SqlNode visitQuantified(QuantifiedContext quantified) {
        SqlKind comparison = COMPARISONS.get(name(quantified.comparator()));
        if (comparison == null) {
            throw builder.error(
                    quantified.comparator(), "<=> cannot be used with ANY or ALL. Use EXISTS.");
        }
        boolean all = quantified.ALL() != null;
        // x > ALL (q) is NOT (x <= ANY (q)).
        SqlKind any = all ? comparison.negateNullSafe() : comparison;
        SqlNode some = any(any, quantified.expression(), quantified.query());
        return all ? Nodes.not(some) : some;
    }

    @Override
    public SqlNode visitTruthTest(TruthTestContext test) {
        SqlParserPos position = Positions.of(test);
        SqlNode holds =
                switch (test.truth.getType()) {
                    case MullionLexer.TRUE ->
                            SqlStdOperatorTable.IS_TRUE.createCall(
                                    position, builder.condition(test.expression()));
                    case MullionLexer.FALSE ->
                            SqlStdOperatorTable.IS_FALSE.createCall(
                                    position, builder.condition(test.expression()));
                    default -> builder.call("isnull", test, builder.expression(test.expression()));
                };
        return negated(test.NOT(), holds);
    }

    @Override
    public SqlNode visitDistinctTest(DistinctTestContext test) {
        SqlNode same =
                builder.call(
                        "<=>",
                        test,
                        builder.expression(test.expression()),
                        builder.value(test.value()));
        return test.NOT() == null ? Nodes.not(same) : same;
    }

    @Override
    public SqlNode visitBetween(BetweenContext between) {
        return negated(
                between.NOT(),
                builder.call(
                        "$between",
                        between,
                        builder.expression(between.expression()),
                        builder.value(between.lower),
                        builder.value(between.upper)));
    }

    @Override
    public SqlNode visitInQuery(InQueryContext in) {
        return negated(in.NOT(), any(SqlKind.EQUALS, in.expression(), in.query()));
    }

    @Override
    public SqlNode visitInList(InListContext in) {
        return negated(
                in.NOT(),
                builder.functions()
                        .call("$in", Positions.of(in), builder.expressions(in.expression())));
    }

    @Override
    public SqlNode visitLike(LikeContext like) {
        SqlNode escape =
                like.escape == null
                        ? Literals.node("\\", Positions.of(like))
                        : builder.value(like.escape);
        return negated(
                like.NOT(),
                builder.call(
                        "like",
                        like,
                        builder.expression(like.expression()),
                        builder.value(like.pattern),
                        escape));
    }

    @Override
    public SqlNode visitRegexp(RegexpContext regexp) {
        return negated(
                regexp.NOT(),
                builder.call(
                        "regexp",
                        regexp,
                        builder.expression(regexp.expression()),
                        builder.value(regexp.pattern)));
    }

    @Override
    public SqlNode visitNegation(NegationContext negation) {
        return Nodes.not(builder.condition(negation.expression()));
    }

    @Override
    public SqlNode visitConjunction(ConjunctionContext conjunction) {
        return chain(SqlStdOperatorTable.AND, conjunction);
    }

    @Override
    public SqlNode visitDisjunction(DisjunctionContext disjunction) {
        return chain(SqlStdOperatorTable.OR, disjunction);
    }

    @Override
    public SqlNode visitExclusion(ExclusionContext exclusion) {
        return builder.call(
                "<>",
                exclusion,
                builder.condition(exclusion.left),
                builder.condition(exclusion.right));
    }

    private SqlNode chain(SqlOperator operator, ExpressionContext last) {
        return Nodes.balanced(
                operator,
                Nodes.chain(last, ExpressionContext.class, last.getClass()::isInstance).stream()
                        .map(builder::condition)
                        .toList());
    }

    private SqlNode any(SqlKind comparison, ExpressionContext left, QueryContext query) {
        SqlNode value = builder.expression(left);
        SqlParserPos position = Positions.of(left);
        BoundSubquery subquery =
                builder.subquery(query)
                        .ofWidth(
                                value.getKind() == SqlKind.ROW
                                        ? ((SqlCall) value).operandCount()
                                        : 1,
                                query);
        return subquery.parameters()
                .any(
                        RelOptUtil.op(comparison, SqlStdOperatorTable.EQUALS),
                        value,
                        subquery.node(),
                        position);
    }

    private static String name(ComparatorContext comparator) {
        return comparator.NEQ() == null ? comparator.getStart().getText() : "<>";
    }

    private static SqlNode negated(@Nullable TerminalNode not, SqlNode predicate) {
        return not == null ? predicate : Nodes.not(predicate);
    }
}
