package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.window.Ranking;

/**
 * A rank that goes on from the last row put out. That row is kept, and its true row number and rank
 * are carried; the kernel tells how much further each new row is.
 */
final class ContinuedRank implements RunningCall {
    private final int call;
    private final Ranking.Kind kind;
    private long[] lastNumbers = {};
    private long[] lastRanks = {};

    ContinuedRank(int call, Ranking.Kind kind) {
        this.call = call;
        this.kind = kind;
    }

    @Override
    public Block blank() {
        return new Block(1, new LongColumn(new long[1], null), new LongColumn(new long[1], null));
    }

    @Override
    public void restore(Block carried) {
        lastNumbers = ((LongColumn) carried.column(0)).values();
        lastRanks = ((LongColumn) carried.column(1)).values();
    }

    @Override
    public Column evaluate(Timeline line) {
        long[] local = ((LongColumn) line.sorted.evaluate(call)).values();
        long[] ranks = new long[line.emitted().length];
        int at = 0;
        for (int p = 0; p < line.partitions(); p++) {
            int pastRows = line.pastEnds[p] - line.starts[p];
            long lastLocal = pastRows == 0 ? 0 : local[line.pastEnds[p] - 1];
            long lastRank = lastRanks[p];
            long shift =
                    kind == Ranking.Kind.RANK ? lastNumbers[p] - pastRows : lastRank - lastLocal;
            for (int position = line.pastEnds[p]; position < line.readyEnds[p]; position++) {
                lastRanks[p] = local[position] == lastLocal ? lastRank : local[position] + shift;
                ranks[at++] = lastRanks[p];
            }
            lastNumbers[p] += line.readyEnds[p] - line.pastEnds[p];
        }
        return new LongColumn(ranks, null);
    }

    @Override
    public void keep(Timeline line) {
        for (int p = 0; p < line.partitions(); p++) {
            line.keepFrom(p, line.readyEnds[p] - 1L);
        }
    }

    @Override
    public Block carry(Timeline line) {
        return new Block(
                line.partitions(),
                new LongColumn(lastNumbers, null),
                new LongColumn(lastRanks, null));
    }
}
