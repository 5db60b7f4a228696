package dev.mullion.sql.planner;

import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Splits {@code ORDER BY x LIMIT n} with a large n into a sort, which can spill, and a limit. Flink
 * would allocate a heap of n rows before it has read any.
 */
final class LongLimits extends RelHomogeneousShuttle {
    private static final long MOST_ROWS_IN_HEAP = 100_000;

    @Override
    public RelNode visit(RelNode node) {
        RelNode visited = super.visit(node);
        if (visited instanceof Sort sort
                && !sort.getCollation().getFieldCollations().isEmpty()
                && count(sort.offset) + count(sort.fetch) > MOST_ROWS_IN_HEAP) {
            return LogicalSort.create(
                    LogicalSort.create(sort.getInput(), sort.getCollation(), null, null),
                    RelCollations.EMPTY,
                    sort.offset,
                    sort.fetch);
        }
        return visited;
    }

    private static long count(@Nullable RexNode rows) {
        return rows == null ? 0 : RexLiteral.intValue(rows);
    }
}
