package dev.mullion.sql.subquery;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/** Makes what looks at all rows of a relation look only at those that have the same key. */
record WithinKey(Calls calls, List<RexNode> key) {
    /** The rows that the sort's LIMIT and OFFSET leave for each key, in no order. */
    RelNode limit(RelNode input, Sort sort) {
        if (sort.fetch == null) {
            return input;
        }
        List<RexNode> columns = Plans.columns(input);
        List<RexNode> order =
                sort.getCollation().getFieldCollations().stream()
                        .map(field -> directed(columns.get(field.getFieldIndex()), field))
                        .toList();
        RexNode number = Plans.rowNumber(input, key, order.isEmpty() ? key : order);
        RelNode numbered = Plans.project(input, Plans.concat(columns, List.of(number)));
        RexNode position = Util.last(Plans.columns(numbered));
        int skipped = sort.offset == null ? 0 : RexLiteral.intValue(sort.offset);
        int last = skipped + RexLiteral.intValue(sort.fetch);
        List<RexNode> inRange =
                List.of(
                        calls.flink(
                                SqlStdOperatorTable.GREATER_THAN, position, calls.integer(skipped)),
                        calls.flink(
                                SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
                                position,
                                calls.integer(last)));
        return Plans.project(Plans.filter(numbered, inRange), columns);
    }

    /** The expressions, with each of their windows partitioned by the key too. */
    List<RexNode> windows(List<RexNode> expressions) {
        return new RexShuttle() {
            @Override
            public RexWindow visitWindow(RexWindow window) {
                return calls.builder.makeWindow(
                        Plans.concat(key, window.partitionKeys),
                        window.orderKeys,
                        window.getLowerBound(),
                        window.getUpperBound(),
                        window.isRows());
            }
        }.apply(expressions);
    }

    private RexNode directed(RexNode column, RelFieldCollation field) {
        return calls.flink(
                field.nullDirection == RelFieldCollation.NullDirection.FIRST
                        ? SqlStdOperatorTable.NULLS_FIRST
                        : SqlStdOperatorTable.NULLS_LAST,
                field.direction.isDescending()
                        ? calls.flink(SqlStdOperatorTable.DESC, column)
                        : column);
    }
}
