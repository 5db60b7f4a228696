package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.types.logical.RowType;

/**
 * Slides a function that can merge but not retract, at O(1) merges a row. New rows go into one
 * accumulator. When an old row must leave, they become a stack of accumulators, each from one row
 * to the newest. Later rows are always merged into earlier ones, so the function sees them in
 * order.
 */
final class MergingAggregator extends HandlerAggregator {
    private final AggsHandleFunction scratch;
    private final Deque<Row> newer = new ArrayDeque<>();
    private final Deque<RowData> older = new ArrayDeque<>();

    private record Row(Block arguments, int index) {}

    MergingAggregator(
            AggsHandleFunction handler,
            AggsHandleFunction scratch,
            RowType argumentTypes,
            RowType resultType,
            RowType stateType) {
        super(handler, FlinkAggregate.Removal.MERGE, argumentTypes, resultType, stateType);
        this.scratch = scratch;
    }

    @Override
    public void clear() {
        super.clear();
        newer.clear();
        older.clear();
    }

    @Override
    public void add(Block arguments, int row) {
        super.add(arguments, row);
        newer.push(new Row(arguments, row));
    }

    @Override
    public void remove(Block arguments, int row) {
        if (older.isEmpty()) {
            call(this::stackNewerRows);
            super.clear();
        }
        older.pop();
    }

    @Override
    public void emit() {
        if (older.isEmpty()) {
            super.emit();
            return;
        }
        call(
                () -> {
                    scratch.setAccumulators(scratch.createAccumulators());
                    scratch.merge(older.element());
                    scratch.merge(handler.getAccumulators());
                    results.add(scratch.getValue());
                });
    }

    private void stackNewerRows() throws Exception {
        while (!newer.isEmpty()) {
            Row row = newer.pop();
            scratch.setAccumulators(scratch.createAccumulators());
            scratch.accumulate(rowOf(row.arguments, row.index));
            if (!older.isEmpty()) {
                scratch.merge(older.element());
            }
            older.push(scratch.getAccumulators());
        }
    }
}
