package dev.mullion.sql.parse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Shorthand for Calcite's nodes. */
final class Nodes {
    /** The most operands in a chain of AND, OR or UNION, and the most branches of a CASE. */
    private static final int MAX_TERMS = 10_000;

    private Nodes() {}

    static void checkTerms(int terms, ParserRuleContext chain) {
        if (terms > MAX_TERMS) {
            throw Positions.error(
                    chain,
                    "This chain has %d terms, and the most is %d. Use IN, or join a table of the values."
                            .formatted(terms, MAX_TERMS));
        }
    }

    static SqlNode as(SqlNode node, String name) {
        SqlParserPos position = node.getParserPosition();
        return SqlStdOperatorTable.AS.createCall(position, node, new SqlIdentifier(name, position));
    }

    static SqlNodeList aliased(List<SqlNode> items, List<String> names) {
        return new SqlNodeList(
                IntStream.range(0, items.size())
                        .mapToObj(i -> as(items.get(i), names.get(i)))
                        .toList(),
                items.get(0).getParserPosition());
    }

    static SqlNode integer(int value, SqlParserPos position) {
        return SqlLiteral.createExactNumeric(Integer.toString(value), position);
    }

    static SqlNode not(SqlNode condition) {
        return SqlStdOperatorTable.NOT.createCall(condition.getParserPosition(), condition);
    }

    static SqlSelect select(
            List<SqlNode> items,
            @Nullable SqlNode from,
            List<SqlNode> conditions,
            SqlParserPos position) {
        SqlNode where = conditions.isEmpty() ? null : balanced(SqlStdOperatorTable.AND, conditions);
        return new SqlSelect(
                position,
                null,
                new SqlNodeList(items, position),
                from,
                where,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    static boolean contains(@Nullable SqlNode node, Predicate<SqlNode> wanted) {
        List<SqlNode> parts =
                node instanceof SqlCall call
                        ? call.getOperandList()
                        : node instanceof SqlNodeList list ? list : List.of();
        return node != null
                && (wanted.test(node) || parts.stream().anyMatch(part -> contains(part, wanted)));
    }

    /** Joins operands with an associative operator in a tree of logarithmic depth. */
    static SqlNode balanced(SqlOperator operator, List<SqlNode> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        int middle = (operands.size() + 1) / 2;
        return operator.createCall(
                operands.get(0).getParserPosition(),
                balanced(operator, operands.subList(0, middle)),
                balanced(operator, operands.subList(middle, operands.size())));
    }

    /** The operands of a left-deep chain such as {@code a OR b OR c}, found without recursion. */
    static <T extends ParserRuleContext> List<T> chain(
            T last, Class<T> operand, Predicate<T> isLink) {
        Deque<T> operands = new ArrayDeque<>();
        T rest = last;
        while (isLink.test(rest)) {
            operands.addFirst(rest.getRuleContext(operand, 1));
            rest = rest.getRuleContext(operand, 0);
        }
        operands.addFirst(rest);
        checkTerms(operands.size(), last);
        return List.copyOf(operands);
    }
}
