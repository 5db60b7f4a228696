package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.PackedRows;
import dev.mullion.columnar.block.Block;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.Preconditions;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of one streaming plan, whose input may take rows back. No accumulator can subtract,
 * so over such input a group also counts its distinct rows, and starts again from those that are
 * left.
 */
public final class RetractableFunction extends AccumulatorFunction {
    private static final long serialVersionUID = 1;

    private boolean keepsRows;

    public RetractableFunction(
            Aggregation aggregation, List<LogicalType> argumentTypes, LogicalType resultType) {
        super(aggregation, argumentTypes, resultType);
    }

    /** The planner learns only at its end whether the input is updating. */
    public void expectRetractions() {
        keepsRows = true;
    }

    @Override
    public void accumulate(Partial partial, @Nullable Object... arguments) {
        Block row = row(arguments);
        if (keepsRows) {
            count(partial, ByteBuffer.wrap(PackedRows.pack(row)), 1);
        }
        if (!partial.isStale()) {
            add(partial, row);
        }
    }

    public void retract(Partial partial, @Nullable Object... arguments) {
        Preconditions.checkState(
                keepsRows, "A row was taken back from input that was planned as append-only.");
        boolean gone = !count(partial, ByteBuffer.wrap(PackedRows.pack(row(arguments))), -1);
        if (gone || !aggregation(partial).ignoresRepeats()) {
            partial.makeStale();
        }
    }

    @Override
    public void merge(Partial partial, Iterable<Partial> others) {
        if (!keepsRows) {
            super.merge(partial, others);
            return;
        }
        others.forEach(other -> other.rows().forEach((row, copies) -> count(partial, row, copies)));
        partial.makeStale();
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    public @Nullable Object getValue(Partial partial) {
        if (partial.isStale()) {
            partial.clearStale();
            boolean once = aggregation(partial).ignoresRepeats();
            partial.rows()
                    .forEach(
                            (packed, copies) -> {
                                Block row =
                                        PackedRows.unpack(
                                                packed.array(),
                                                0,
                                                packed.limit(),
                                                argumentColumns());
                                for (long left = once ? Math.min(1, copies) : copies;
                                        left > 0;
                                        left--) {
                                    add(partial, row);
                                }
                            });
        }
        return super.getValue(partial);
    }

    /** Returns whether the group has the row. A count is negative in one phase of two. */
    private static boolean count(Partial partial, ByteBuffer row, long copies) {
        Long left = partial.rows().merge(row, copies, (a, b) -> a + b == 0 ? null : a + b);
        return left != null && left > 0;
    }
}
