package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.exchange.BlockStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hash join of any kind, with either side built. It belongs to one thread. The order of its
 * output is not that of either input.
 */
public final class HashJoin {
    private final JoinShape shape;
    private final @Nullable PairCondition condition;
    private final JoinMemory memory;
    private final SpilledJoin spilled;

    public HashJoin(
            JoinShape shape,
            @Nullable PairCondition condition,
            JoinMemory memory,
            BlockStore store) {
        this.shape = shape;
        this.condition = condition;
        this.memory = memory;
        spilled = new SpilledJoin(shape, condition, memory, store);
    }

    /** Reads one side. If the join tracks it, rows that can match nothing are put out at once. */
    public Built build(Side side, Rows rows, Consumer<Block> consumer) {
        Built built = new Built(side);
        matchable(side, rows, new JoinOutput(shape, consumer)).read(built::add);
        built.complete();
        return built;
    }

    /** A build side, in memory or spilled. Unless the join tracks it, it can be probed again. */
    public final class Built implements AutoCloseable {
        private final Side side;
        private final JoinMemory.Share share = memory.new Share();
        private final List<Block> blocks = new ArrayList<>();
        private @Nullable JoinTable table;
        private SpilledJoin.@Nullable Parts parts;

        private Built(Side side) {
            this.side = side;
        }

        /** Joins all of the other side, which is not even read if it cannot add to the result. */
        public void probe(Rows rows, Consumer<Block> consumer) {
            JoinOutput output = new JoinOutput(shape, consumer);
            Side other = side.other();
            Rows probe = matchable(other, rows, output);
            JoinTable inMemory = table;
            if (parts != null) {
                spilled.join(parts, probe, output);
            } else if (inMemory != null) {
                probe.read(
                        block -> {
                            boolean[] found = inMemory.probe(block, output);
                            if (shape.kind().tracks(other)) {
                                output.settle(other, block, row -> found[row]);
                            }
                        });
                inMemory.finish(output);
            } else if (shape.kind().keepsUnmatched(other)) {
                rows.read(block -> output.settle(other, block, row -> false));
            }
        }

        @Override
        public void close() {
            share.release();
            if (parts != null) {
                parts.release();
            }
        }

        private void add(Block block) {
            if (parts != null) {
                parts.add(block);
                return;
            }
            blocks.add(block.compact());
            if (!share.grow(JoinMemory.weight(block))) {
                parts = spilled.new Parts(side, 1);
                blocks.forEach(parts::add);
                blocks.clear();
                share.release();
            }
        }

        private void complete() {
            if (parts != null) {
                parts.finish();
            } else if (!blocks.isEmpty()) {
                table = JoinTable.taking(shape, side, condition, blocks);
            }
        }
    }

    /** Sets aside the rows with a NULL that equals nothing, and leaves out empty blocks. */
    private Rows matchable(Side side, Rows rows, JoinOutput output) {
        return consumer ->
                rows.read(
                        block -> {
                            boolean[] keyless = keyless(side, block);
                            Block rest = keyless == null ? block : without(block, keyless);
                            if (keyless != null && shape.kind().keepsUnmatched(side)) {
                                output.settle(side, block, row -> !keyless[row]);
                            }
                            if (rest.rows() > 0) {
                                consumer.accept(rest);
                            }
                        });
    }

    private boolean @Nullable [] keyless(Side side, Block block) {
        boolean[] flags = null;
        for (JoinShape.Key key : shape.keys()) {
            Column column = block.column(key.column(side));
            boolean[] nulls = key.nullSafe() ? null : column.nulls();
            if (nulls != null) {
                flags = flags == null ? new boolean[nulls.length] : flags;
                for (int row = 0; row < nulls.length; row++) {
                    flags[row] |= nulls[row];
                }
            }
        }
        return flags;
    }

    private static Block without(Block block, boolean[] dropped) {
        int[] picks = new int[block.rows()];
        int count = 0;
        for (int row = 0; row < picks.length; row++) {
            picks[count] = row;
            count += dropped[row] ? 0 : 1;
        }
        return block.gather(picks, 0, count);
    }
}
