package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BinaryOperator;

/**
 * The intersection or symmetric difference of bitmaps. Only sets of like size are combined, so that
 * a small one does not cost a pass over a large one.
 */
final class BitmapFold extends SetSlots<Deque<Bitmap64>> {
    private static final int BYTES_PER_SET = 128;

    private final BinaryOperator<Bitmap64> operation;

    BitmapFold(BinaryOperator<Bitmap64> operation) {
        this.operation = operation;
    }

    @Override
    Deque<Bitmap64> empty() {
        return new ArrayDeque<>(1);
    }

    @Override
    void addRow(Deque<Bitmap64> state, Block arguments, int row) {
        BytesColumn bitmaps = (BytesColumn) arguments.column(0);
        restoreState(state, bitmaps.data(), bitmaps.start(row), bitmaps.length(row));
    }

    @Override
    void mergeState(Deque<Bitmap64> state, Deque<Bitmap64> other) {
        push(state, folded(other));
    }

    @Override
    byte[] saveState(Deque<Bitmap64> state) {
        return folded(state).toBytes();
    }

    @Override
    void restoreState(Deque<Bitmap64> state, byte[] data, int start, int length) {
        push(state, Bitmap64.read(data, start, length));
    }

    @Override
    long sizeOf(Deque<Bitmap64> state) {
        long bytes = 0;
        for (Bitmap64 set : state) {
            bytes += BYTES_PER_SET + set.byteSize();
        }
        return bytes;
    }

    @Override
    long cardinality(Deque<Bitmap64> state) {
        return folded(state).cardinality();
    }

    private void push(Deque<Bitmap64> state, Bitmap64 set) {
        Bitmap64 top = set;
        while (!state.isEmpty() && state.element().byteSize() <= 2 * top.byteSize()) {
            top = operation.apply(top, state.pop());
        }
        state.push(top);
    }

    private Bitmap64 folded(Deque<Bitmap64> state) {
        while (state.size() > 1) {
            state.push(operation.apply(state.pop(), state.pop()));
        }
        return state.element();
    }
}
