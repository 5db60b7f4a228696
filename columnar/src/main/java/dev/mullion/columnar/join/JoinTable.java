package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.sort.Buckets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One or more build rows in memory, lying key by key, against which blocks are probed. */
final class JoinTable {
    private final JoinShape shape;
    private final Side side;
    private final @Nullable PairCondition condition;
    private final Function<Block, int[]> finder;
    private final Block rows;

    /** Where the rows of each key end, or null if each key has one row. */
    private final int @Nullable [] ends;

    /** Which rows have found a partner, or null if that does not matter. */
    private final boolean @Nullable [] matched;

    private int[] ids = {};
    private int[] probeRows = {};
    private int[] buildRows = {};

    private JoinTable(JoinShape shape, Side side, @Nullable PairCondition condition, Block build) {
        this.shape = shape;
        this.side = side;
        this.condition = condition;
        KeyIndex index = KeyIndex.of(shape, side, build);
        finder = index.finder();
        int[] idOfRow = index.buildIds();
        boolean unique = index.size() == build.rows();
        if (unique && ascends(idOfRow)) {
            rows = build;
            ends = null;
        } else {
            Buckets byKey = Buckets.of(idOfRow, index.size());
            rows = ascends(idOfRow) ? build : build.gather(byKey.rows());
            ends = unique ? null : byKey.ends();
        }
        matched = shape.kind().tracks(side) ? new boolean[build.rows()] : null;
    }

    /** Empties the list, so that its blocks take no memory beside the table's copy. */
    static JoinTable taking(
            JoinShape shape, Side side, @Nullable PairCondition condition, List<Block> blocks) {
        Block build = Block.concat(blocks);
        blocks.clear();
        return new JoinTable(shape, side, condition, build);
    }

    /**
     * Puts out the pairs that a block makes.
     *
     * @return which of its rows found a partner, if the join tracks their side
     */
    boolean[] probe(Block probe, JoinOutput output) {
        ids = finder.apply(probe);
        if (probeRows.length < probe.rows()) {
            probeRows =
                    new int
                            [ends == null
                                    ? probe.rows()
                                    : Math.max(probe.rows(), JoinOutput.BLOCK_ROWS)];
            buildRows = new int[probeRows.length];
        }
        boolean[] found = new boolean[shape.kind().tracks(side.other()) ? probe.rows() : 0];
        if (condition != null) {
            condition.pointTo(side.pick(rows, probe), side.pick(probe, rows));
            walk(probe, found, output);
            return found;
        }
        for (int row = 0; row < found.length; row++) {
            found[row] = ids[row] != KeyIndex.ABSENT;
        }
        if (matched != null) {
            markKeys(probe.rows(), matched);
        }
        if (shape.kind().givesPairs() && ends == null) {
            pairUnique(probe, output);
        } else if (shape.kind().givesPairs()) {
            walk(probe, found, output);
        }
        return found;
    }

    /** Puts out what follows from the build rows' having found partners or not. */
    void finish(JoinOutput output) {
        boolean[] flags = matched;
        if (flags != null) {
            output.settle(side, rows, row -> flags[row]);
        }
    }

    private void markKeys(int count, boolean[] flags) {
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            if (id != KeyIndex.ABSENT && !flags[start(id)]) {
                Arrays.fill(flags, start(id), start(id + 1), true);
            }
        }
    }

    private void pairUnique(Block probe, JoinOutput output) {
        int[] found = ids;
        int[] picks = probeRows;
        int count = 0;
        for (int row = 0; row < probe.rows(); row++) {
            int id = found[row];
            picks[count] = row;
            found[count] = id;
            count += ~id >>> 31;
        }
        if (count > 0) {
            output.pairs(
                    count == probe.rows() ? probe : probe.gather(picks, 0, count),
                    side,
                    rows,
                    found);
        }
    }

    /** Goes through each probe row's candidates, of which there may be any number. */
    private void walk(Block probe, boolean[] found, JoinOutput output) {
        boolean pairs = shape.kind().givesPairs();
        int count = 0;
        for (int row = 0; row < probe.rows(); row++) {
            int id = ids[row];
            if (id == KeyIndex.ABSENT) {
                continue;
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            for (int candidate = start(id), end = start(id + 1); candidate < end; candidate++) {
                if ((!pairs && matched != null && matched[candidate]) || !holds(row, candidate)) {
                    continue;
                }
                if (matched != null) {
                    matched[candidate] = true;
                }
                if (found.length > 0) {
                    found[row] = true;
                }
                if (pairs) {
                    probeRows[count] = row;
                    buildRows[count++] = candidate;
                    count = count == probeRows.length ? flush(probe, count, output) : count;
                } else if (matched == null) {
                    break;
                }
            }
        }
        flush(probe, count, output);
    }

    private boolean holds(int probeRow, int buildRow) {
        return condition == null
                || (side == Side.LEFT
                        ? condition.holds(buildRow, probeRow)
                        : condition.holds(probeRow, buildRow));
    }

    /** Returns how many pairs are left waiting. */
    private int flush(Block probe, int count, JoinOutput output) {
        if (count > 0) {
            output.pairs(probe.gather(probeRows, 0, count), side, rows, buildRows);
        }
        return 0;
    }

    private int start(int id) {
        return ends == null || id == 0 ? id : ends[id - 1];
    }

    private static boolean ascends(int[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i] < values[i - 1]) {
                return false;
            }
        }
        return true;
    }
}
