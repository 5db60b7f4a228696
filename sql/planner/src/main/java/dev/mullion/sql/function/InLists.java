package dev.mullion.sql.function;

import static java.util.Objects.requireNonNull;

import dev.mullion.udf.functions.InRows;
import dev.mullion.udf.functions.InSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.logical.LogicalType;

/** {@code x IN (a, b, ...)}. The constants that meet x in one type become one set. */
public final class InLists {
    /**
     * Flink's optimizer unfolds a set into ORs again and again, which takes minutes for a long one.
     */
    public static final ConfigOption<Integer> LONGEST_UNFOLDED =
            ConfigOptions.key("mullion.in-list.longest-unfolded")
                    .intType()
                    .defaultValue(64)
                    .withDescription(
                            "A longer IN list is one hash look-up, which the optimizer and the sources do not see into.");

    private InLists() {}

    static RexNode expand(Calls calls, RexNode value, List<RexNode> items) {
        Comparisons comparisons = new Comparisons(calls);
        Map<RexNode, List<RexLiteral>> sets = new LinkedHashMap<>();
        List<RexNode> alternatives = new ArrayList<>();
        for (RexNode item : items) {
            Comparisons.Sides sides =
                    item instanceof RexLiteral ? comparisons.align(value, item) : null;
            if (sides != null
                    && sides.right() instanceof RexLiteral literal
                    && !literal.isNull()
                    && !RexUtil.isNull(sides.left())) {
                sets.computeIfAbsent(sides.left(), key -> new ArrayList<>()).add(literal);
            } else {
                alternatives.add(comparisons.compare(SqlStdOperatorTable.EQUALS, value, item));
            }
        }
        sets.forEach(
                (left, constants) ->
                        alternatives.add(
                                CollationMarks.test(
                                        calls,
                                        "IN",
                                        constants,
                                        List.of(left),
                                        (values, key) ->
                                                contains(
                                                        calls,
                                                        key.apply(values.get(0)),
                                                        constants.stream()
                                                                .map(
                                                                        constant ->
                                                                                (RexLiteral)
                                                                                        key.apply(
                                                                                                constant))
                                                                .toList()))));
        return RexUtil.composeDisjunction(calls.builder, alternatives);
    }

    private static RexNode contains(Calls calls, RexNode value, List<RexLiteral> constants) {
        if (!isLong(calls, constants.size())) {
            return RexUtil.composeDisjunction(
                    calls.builder,
                    constants.stream()
                            .map(
                                    constant ->
                                            calls.flink(
                                                    SqlStdOperatorTable.EQUALS, value, constant))
                            .toList());
        }
        return lookUp(calls, List.of(value), constants.stream().map(List::of).toList());
    }

    public static boolean isLong(Calls calls, int items) {
        return items > calls.session().getTableConfig().get(LONGEST_UNFOLDED);
    }

    /**
     * Whether the values equal one of the rows, whose constants have their types and are not NULL.
     */
    public static RexNode lookUp(Calls calls, List<RexNode> values, List<List<RexLiteral>> rows) {
        List<LogicalType> types = Kernels.logicalTypes(values);
        List<List<Object>> constants =
                rows.stream()
                        .map(
                                row ->
                                        row.stream()
                                                .map(
                                                        constant ->
                                                                requireNonNull(
                                                                        RexConstants.value(
                                                                                constant)))
                                                .toList())
                        .toList();
        ScalarFunction set =
                values.size() == 1
                        ? new InSet(
                                types.get(0), constants.stream().map(row -> row.get(0)).toList())
                        : new InRows(types, constants);

        return calls.function(
                "in_" + rows.size() + "_values_" + Calls.fingerprint(rows.toString()),
                set,
                calls.types.of(SqlTypeName.BOOLEAN),
                values);
    }
}
