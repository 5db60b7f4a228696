package dev.mullion.columnar.window;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.block.LongColumnBuilder;
import org.jspecify.annotations.Nullable;

/** Any accumulator over a frame. A frame that shrinks is added again. */
final class GrowingRows implements RowAggregator {
    private final Accumulator accumulator;
    private final int[] waiting = new int[1024];
    private final int[] onlySlot = new int[waiting.length];
    private int waitingCount;
    private @Nullable Block waitingIn;
    private @Nullable ColumnBuilder results;

    GrowingRows(Accumulator accumulator) {
        this.accumulator = accumulator;
    }

    @Override
    public void clear() {
        waitingCount = 0;
        accumulator.reset(1);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Rows wait together only if they are of one block.
    public void add(Block arguments, int row) {
        if (arguments != waitingIn || waitingCount == waiting.length) {
            flush();
        }
        waitingIn = arguments;
        waiting[waitingCount++] = row;
    }

    @Override
    public boolean canRemove() {
        return false;
    }

    @Override
    public void remove(Block arguments, int row) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void emit() {
        flush();
        Column value = accumulator.finish();
        if (results == null) {
            results =
                    value instanceof LongColumn
                            ? new LongColumnBuilder()
                            : new BytesColumnBuilder();
        }
        results.appendFrom(value, 0);
        FrameResults.check(results);
    }

    @Override
    public Column finish() {
        return requireNonNull(results).build();
    }

    private void flush() {
        if (waitingCount > 0) {
            accumulator.add(onlySlot, requireNonNull(waitingIn).gather(waiting, 0, waitingCount));
        }
        waitingCount = 0;
    }
}
