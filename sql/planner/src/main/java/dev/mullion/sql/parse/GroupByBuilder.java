package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.GroupByContext;
import dev.mullion.sql.grammar.MullionParser.GroupingElementContext;
import dev.mullion.sql.grammar.MullionParser.GroupingSetContext;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds a GROUP BY clause. */
record GroupByBuilder(SelectList list, ExpressionBuilder expressions, SelectNames names) {
    private static final int MAX_SETS = 4096;

    SqlNodeList build(GroupByContext groupBy) {
        if (countSets(groupBy) > MAX_SETS) {
            throw Positions.error(
                    groupBy,
                    "This GROUP BY has more than %d grouping sets. List those that you need in GROUPING SETS."
                            .formatted(MAX_SETS));
        }
        groupBy.groupingElement().forEach(element -> checkForm(element, groupBy.ROLLUP() != null));
        SqlParserPos position = Positions.of(groupBy);
        List<SqlNode> elements = groupBy.groupingElement().stream().map(this::element).toList();
        return groupBy.ROLLUP() == null
                ? new SqlNodeList(elements, position)
                : SqlNodeList.of(SqlStdOperatorTable.ROLLUP.createCall(position, elements));
    }

    private static double countSets(GroupByContext groupBy) {
        double sets = groupBy.ROLLUP() == null ? 1 : groupBy.groupingElement().size() + 1;
        for (GroupingElementContext element : groupBy.groupingElement()) {
            int listed = element.groupingSet().size();
            sets *=
                    element.CUBE() != null
                            ? Math.pow(2, listed)
                            : element.ROLLUP() != null ? listed + 1 : listed;
        }
        return sets;
    }

    /** ROLLUP and CUBE take keys, as does WITH ROLLUP. */
    private static void checkForm(GroupingElementContext element, boolean withRollup) {
        if (withRollup && element.kind != null) {
            throw Positions.error(
                    element, "WITH ROLLUP cannot follow ROLLUP, CUBE or GROUPING SETS. Remove it.");
        }
        if ((withRollup || element.ROLLUP() != null || element.CUBE() != null)
                && element.groupingSet().stream().anyMatch(set -> set.expression().isEmpty())) {
            throw Positions.error(
                    element, "ROLLUP and CUBE add the empty set by themselves. Remove ().");
        }
    }

    private SqlNode element(GroupingElementContext element) {
        List<SqlNode> sets = element.groupingSet().stream().map(this::set).toList();
        if (element.kind == null) {
            return sets.get(0);
        }
        SqlOperator operator =
                switch (element.kind.getType()) {
                    case MullionLexer.ROLLUP -> SqlStdOperatorTable.ROLLUP;
                    case MullionLexer.CUBE -> SqlStdOperatorTable.CUBE;
                    default -> SqlStdOperatorTable.GROUPING_SETS;
                };
        return operator.createCall(Positions.of(element), sets);
    }

    private SqlNode set(GroupingSetContext set) {
        List<SqlNode> keys = set.expression().stream().map(this::key).toList();
        return switch (keys.size()) {
            case 0 -> new SqlNodeList(Positions.of(set));
            case 1 -> keys.get(0);
            default -> SqlStdOperatorTable.ROW.createCall(Positions.of(set), keys);
        };
    }

    private SqlNode key(ExpressionContext expression) {
        OptionalInt ordinal = list.ordinal(expression);
        SqlNode key =
                ordinal.isPresent()
                        ? list.build(ordinal.getAsInt(), Positions.of(expression))
                        : expressions.expression(expression);
        names.noteGrouped(key);
        return expressions.typed(key);
    }
}
