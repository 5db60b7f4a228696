package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.sort.Ordering;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorted rows on the heap: any number of whole partitions, or one stretch of a split partition. */
final class Chunk {
    private final WindowPlan plan;
    private final Block source;
    private final int @Nullable [] sourceRows;
    private final boolean[] partitionStarts;
    private final @Nullable Column[] columns;
    private final Memo memo = new Memo();

    private Chunk(
            WindowPlan plan, Block source, int @Nullable [] sourceRows, boolean[] partitionStarts) {
        this.plan = plan;
        this.source = source;
        this.sourceRows = sourceRows;
        this.partitionStarts = partitionStarts;
        columns = new Column[plan.types().size()];
    }

    /** Whole partitions. A column is put in order only if something reads it. */
    static Chunk ofPartitions(WindowPlan plan, Block unsorted, Ordering ordering) {
        Chunk chunk = new Chunk(plan, unsorted, ordering.rows(), ordering.groupStarts());
        chunk.memo.put(MarkRule.peers(plan), ordering.peerStarts());
        return chunk;
    }

    static Chunk ofStretch(WindowPlan plan, Block sorted) {
        boolean[] partitionStarts = new boolean[sorted.rows()];
        partitionStarts[0] = true;
        return new Chunk(plan, sorted, null, partitionStarts);
    }

    int rows() {
        return source.rows();
    }

    Column column(int index) {
        Column column = columns[index];
        if (column == null) {
            if (index >= source.width()) {
                column = plan.constants().column(index - source.width()).gather(new int[rows()]);
            } else {
                column =
                        sourceRows == null
                                ? source.column(index)
                                : source.column(index).gather(sourceRows);
            }
            columns[index] = column;
        }
        return column;
    }

    Block columns(List<Integer> indexes) {
        return new Block(rows(), indexes.stream().map(this::column).toArray(Column[]::new));
    }

    /** The first row and the last, with NULL in all but the given columns. */
    Block ends(Set<Integer> kept) {
        int[] rows = {0, rows() - 1};
        Column[] ends = new Column[columns.length];
        Arrays.setAll(
                ends,
                index ->
                        kept.contains(index)
                                ? column(index).gather(rows)
                                : Columns.allNull(plan.types().get(index), rows.length));
        return new Block(rows.length, ends);
    }

    boolean[] partitionStarts() {
        return partitionStarts;
    }

    /** The rule's marks, as if no rows came before this chunk. */
    boolean[] flags(MarkRule rule) {
        return memo.get(rule, () -> rule.flags(this));
    }

    /** Holds what was computed from this chunk, while the chunk is on the heap. */
    Memo memo() {
        return memo;
    }
}
