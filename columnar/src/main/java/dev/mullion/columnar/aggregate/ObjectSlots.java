package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** An accumulator whose slot is a mutable object, made when the slot gets its first row. */
abstract class ObjectSlots<S> implements Accumulator {
    private @Nullable Object[] states = {};
    private int slots;
    private long stateBytes;

    abstract S empty();

    abstract void addRow(S state, Block arguments, int row);

    /** The two states must share nothing mutable afterwards. */
    abstract void mergeState(S state, S other);

    abstract byte[] saveState(S state);

    /** Fills an empty state. */
    abstract void restoreState(S state, byte[] data, int start, int length);

    abstract long sizeOf(S state);

    /** Flags the rows to leave out, or is null for none. */
    boolean @Nullable [] leftOut(Block arguments) {
        return NullRows.of(arguments);
    }

    @Override
    public final void reset(int count) {
        states = new Object[count];
        slots = count;
        stateBytes = 0;
    }

    @Override
    public final void grow(int count) {
        if (count > states.length) {
            states = Arrays.copyOf(states, count + count / 2);
        }
        slots = Math.max(slots, count);
    }

    @Override
    public void add(int[] targets, Block arguments) {
        boolean[] leftOut = leftOut(arguments);
        for (int row = 0; row < arguments.rows(); row++) {
            if (leftOut == null || !leftOut[row]) {
                S state = open(targets[row]);
                long before = sizeOf(state);
                addRow(state, arguments, row);
                stateBytes += sizeOf(state) - before;
            }
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The source is of the same aggregate.
    public final void merge(int[] targets, Accumulator source, int[] sources, int count) {
        ObjectSlots<S> other = (ObjectSlots<S>) source;
        for (int i = 0; i < count; i++) {
            S offered = other.state(sources[i]);
            if (offered != null) {
                S state = open(targets[i]);
                long before = sizeOf(state);
                long offeredBefore = sizeOf(offered);
                mergeState(state, offered);
                stateBytes += sizeOf(state) - before;
                other.stateBytes += sizeOf(offered) - offeredBefore;
            }
        }
    }

    @Override
    public final Block save() {
        return new Block(slots, bytesOf(this::saveState));
    }

    @Override
    public final void restore(Block saved) {
        BytesColumn column = (BytesColumn) saved.column(0);
        reset(saved.rows());
        for (int slot = 0; slot < slots; slot++) {
            if (!column.isNull(slot)) {
                S state = empty();
                restoreState(state, column.data(), column.start(slot), column.length(slot));
                states[slot] = state;
                stateBytes += sizeOf(state);
            }
        }
    }

    @Override
    public final long byteSize() {
        return (long) Integer.BYTES * states.length + stateBytes;
    }

    final Column bytesOf(Function<S, byte[]> value) {
        BytesColumnBuilder results = new BytesColumnBuilder();
        return column(results, state -> results.append(value.apply(state)));
    }

    final Column longsOf(ToLongFunction<S> value) {
        LongColumnBuilder results = new LongColumnBuilder();
        return column(results, state -> results.append(value.applyAsLong(state)));
    }

    /** Has a value appended for each slot that has had a row, and appends NULL for the others. */
    final Column column(ColumnBuilder results, Consumer<S> appender) {
        stateBytes = 0;
        for (int slot = 0; slot < slots; slot++) {
            S state = state(slot);
            if (state == null) {
                results.appendNull();
            } else {
                appender.accept(state);
                stateBytes += sizeOf(state);
            }
        }
        return results.build();
    }

    final int slots() {
        return slots;
    }

    final void forEachState(ObjIntConsumer<S> action) {
        for (int slot = 0; slot < slots; slot++) {
            S state = state(slot);
            if (state != null) {
                action.accept(state, slot);
            }
        }
    }

    private S open(int slot) {
        S state = state(slot);
        if (state == null) {
            state = empty();
            states[slot] = state;
            stateBytes += sizeOf(state);
        }
        return state;
    }

    @SuppressWarnings("unchecked") // Only states are put there.
    private @Nullable S state(int slot) {
        return (S) states[slot];
    }
}
