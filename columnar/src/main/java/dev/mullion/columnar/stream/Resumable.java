package dev.mullion.columnar.stream;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.window.PartitionKernels;
import dev.mullion.columnar.window.RowAggregator;

/** An aggregate of a growing frame whose state can be put away and taken up again. */
public interface Resumable {

    /** Starts with no rows. */
    void clear();

    /** Starts with the rows of a state that {@link #save} gave. */
    void resume(byte[] saved);

    void add(Block arguments, int row);

    /** Notes the aggregate of the rows it now holds. */
    void emit();

    /** The state as of the last {@link #emit}, after which nothing was added. */
    byte[] save();

    /** The values noted since the last call. */
    Column finish();

    static Resumable of(Accumulator accumulator) {
        RowAggregator rows = PartitionKernels.feeding(accumulator);
        BlockCodec codec = new BlockCodec();
        return new Resumable() {
            @Override
            public void clear() {
                rows.clear();
            }

            @Override
            public void resume(byte[] saved) {
                accumulator.restore(codec.decode(saved));
            }

            @Override
            public void add(Block arguments, int row) {
                rows.add(arguments, row);
            }

            @Override
            public void emit() {
                rows.emit();
            }

            @Override
            public byte[] save() {
                return codec.encode(accumulator.save());
            }

            @Override
            public Column finish() {
                return rows.finish();
            }
        };
    }
}
