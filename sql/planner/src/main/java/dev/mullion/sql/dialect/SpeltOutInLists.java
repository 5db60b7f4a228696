package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.InLists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Finds the IN lists that are spelt out in a chain: {@code a = 1 OR a = 2}, {@code a <> 1 AND a <>
 * 2}, and {@code (a = 1 AND b = 2) OR ...}, which is also what a list of rows expands to.
 */
record SpeltOutInLists(Calls calls) {
    /** A term that compares each of some values with a constant. */
    private record Test(RexNode term, List<RexNode> values, List<RexLiteral> constants) {}

    /** The terms of an AND or an OR, with one look-up in place of each long list. */
    List<RexNode> gather(SqlKind chain, List<RexNode> terms) {
        List<Optional<Test>> tests = terms.stream().map(term -> test(chain, term)).toList();
        Map<List<RexNode>, List<Test>> lists = new LinkedHashMap<>();
        for (Optional<Test> found : tests) {
            found.ifPresent(
                    test -> lists.computeIfAbsent(test.values, key -> new ArrayList<>()).add(test));
        }
        lists.values().removeIf(list -> !InLists.isLong(calls, list.size()));
        List<RexNode> gathered = new ArrayList<>();
        for (int i = 0; i < terms.size(); i++) {
            List<Test> list = tests.get(i).map(test -> lists.get(test.values)).orElse(List.of());
            if (list.isEmpty()) {
                gathered.add(terms.get(i));
            } else if (list.get(0).term.equals(terms.get(i))) {
                RexNode found =
                        InLists.lookUp(
                                calls,
                                list.get(0).values,
                                list.stream().map(Test::constants).toList());
                gathered.add(
                        chain == SqlKind.OR ? found : calls.flink(SqlStdOperatorTable.NOT, found));
            }
        }
        return gathered;
    }

    private static Optional<Test> test(SqlKind chain, RexNode term) {
        boolean any = chain == SqlKind.OR;
        List<RexNode> values = new ArrayList<>();
        List<RexLiteral> constants = new ArrayList<>();
        for (RexNode part :
                any ? RexUtil.flattenAnd(List.of(term)) : RelOptUtil.disjunctions(term)) {
            if (!part.isA(any ? SqlKind.EQUALS : SqlKind.NOT_EQUALS)) {
                return Optional.empty();
            }
            RexNode value = ((RexCall) part).getOperands().get(0);
            if (!(((RexCall) part).getOperands().get(1) instanceof RexLiteral constant)
                    || constant.isNull()
                    || !RexUtil.isDeterministic(value)
                    || !sameType(value, constant)) {
                return Optional.empty();
            }
            values.add(value);
            constants.add(constant);
        }
        return values.isEmpty() ? Optional.empty() : Optional.of(new Test(term, values, constants));
    }

    private static boolean sameType(RexNode value, RexLiteral constant) {
        return SqlTypeUtil.equalSansNullability(value.getType(), constant.getType())
                || (Family.of(value) == Family.STRING && Family.of(constant) == Family.STRING);
    }
}
