package dev.mullion.sql.index;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.scan.BlockReader;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * What reading an index is expected to cost, and what settles a tie.
 *
 * @param work the rows to read, with those that need merging counted twice
 * @param groups whether it has merged rows that the table keeps apart
 * @param sortedFilters how many leading columns of its sort key the filter narrows
 */
record IndexCost(long work, boolean groups, int sortedFilters, long rows, int width) {
    static final Comparator<IndexCost> CHEAPEST_FIRST =
            Comparator.comparingLong(IndexCost::work)
                    .thenComparing(cost -> !cost.groups)
                    .thenComparingInt(cost -> -cost.sortedFilters)
                    .thenComparingLong(cost -> cost.groups ? cost.rows : 0)
                    .thenComparingInt(IndexCost::width);

    private static final double EQUALITY_KEEPS = 0.05;
    private static final double RANGE_KEEPS = 0.3;
    private static final double GROUPS_PER_FILE = 8;

    /**
     * @param filters conditions on the index's own columns
     */
    static IndexCost of(
            IndexDefinition index,
            boolean groups,
            boolean merges,
            long rows,
            List<RexNode> filters) {
        double kept = 1;
        int sorted = 0;
        for (; sorted < index.keyLength(); sorted++) {
            int key = sorted;
            if (filters.stream().anyMatch(filter -> narrows(filter, key, true))) {
                kept *= EQUALITY_KEEPS;
            } else {
                if (filters.stream().anyMatch(filter -> narrows(filter, key, false))) {
                    kept *= RANGE_KEEPS;
                    sorted++;
                }
                break;
            }
        }
        // A scan skips whole row groups, and below one block all sizes take the same time.
        double oneGroupPerFile =
                Math.min((double) rows, Math.max(ParquetWriter.GROUP_ROWS, rows / GROUPS_PER_FILE));
        double read = Math.max(rows * kept, oneGroupPerFile);
        long work = Math.max((long) (merges ? 2 * read : read), BlockReader.BLOCK_ROWS);
        return new IndexCost(work, groups, sorted, rows, index.visibleColumns().size());
    }

    /** Why this one lost. */
    String against(IndexCost best) {
        if (work > best.work) {
            return rows > best.rows || sortedFilters >= best.sortedFilters
                    ? "costs more (%d rows)".formatted(rows)
                    : "its sort key does not match the filter";
        }
        if (groups != best.groups) {
            return "is not aggregated";
        }
        if (sortedFilters < best.sortedFilters) {
            return "its sort key does not match the filter";
        }
        if (groups && rows > best.rows) {
            return "has more rows";
        }
        return width > best.width ? "has more columns" : "is no cheaper";
    }

    private static boolean narrows(RexNode filter, int column, boolean toPoints) {
        if (!(filter instanceof RexCall call)) {
            return false;
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case OR -> operands.stream().allMatch(part -> narrows(part, column, toPoints));
            case AND -> operands.stream().anyMatch(part -> narrows(part, column, toPoints));
            case EQUALS, IS_NULL -> testsColumn(operands, column);
            case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                    !toPoints && testsColumn(operands, column);
            default -> false;
        };
    }

    private static boolean testsColumn(List<RexNode> operands, int column) {
        List<RexNode> varying =
                operands.stream().filter(operand -> !Rexes.columns(operand).isEmpty()).toList();
        return varying.size() == 1
                && varying.get(0) instanceof RexInputRef reference
                && reference.getIndex() == column;
    }
}
