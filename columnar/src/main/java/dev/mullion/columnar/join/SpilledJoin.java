package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.BlockStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins sides of which the built one outgrew the heap. Both are cut up by hash until the smaller of
 * each pair of parts fits. A part that hashing cannot cut, as it is one key's, is built a piece at
 * a time.
 */
final class SpilledJoin {
    private static final int PARTS = 32;

    private final JoinShape shape;
    private final @Nullable PairCondition condition;
    private final JoinMemory memory;
    private final BlockStore store;

    SpilledJoin(
            JoinShape shape,
            @Nullable PairCondition condition,
            JoinMemory memory,
            BlockStore store) {
        this.shape = shape;
        this.condition = condition;
        this.memory = memory;
        this.store = store;
    }

    /** One side, cut up. */
    final class Parts {
        private final Side side;
        private final int round;
        private final Pile[] piles = new Pile[PARTS];
        private @Nullable Dealer dealer;

        Parts(Side side, int round) {
            this.side = side;
            this.round = round;
            Arrays.setAll(piles, part -> new Pile(store));
        }

        void add(Block block) {
            if (dealer == null) {
                dealer =
                        new Dealer(
                                PARTS,
                                Dealer.byHash(shape.keysOf(side), round, PARTS),
                                memory.batchBytes(),
                                (part, rows, encoded) -> piles[part].add(rows, encoded));
            }
            dealer.accept(block);
        }

        void finish() {
            if (dealer != null) {
                dealer.finish();
                dealer = null;
            }
        }

        void release() {
            Arrays.stream(piles).forEach(Pile::release);
        }

        private long weight(int part) {
            return piles[part].weight(shape.types(side).size());
        }

        /** Whether cutting left most of the rows in this part. */
        private boolean resists(int part) {
            return 2 * piles[part].rows() > Arrays.stream(piles).mapToLong(Pile::rows).sum();
        }
    }

    void join(Parts built, Rows probe, JoinOutput output) {
        Parts probed = cut(built.side.other(), built.round, probe);
        for (int part = 0; part < PARTS; part++) {
            Parts small = built.weight(part) <= probed.weight(part) ? built : probed;
            Pile large = (small.side == built.side ? probed : built).piles[part];
            if (memory.new Share().hasRoomFor(small.weight(part)) || small.resists(part)) {
                new InPieces(small.side, large, output).join(small.piles[part]);
            } else {
                Parts finer = cut(small.side, small.round + 1, small.piles[part]);
                join(finer, large, output);
                finer.release();
            }
        }
        probed.release();
    }

    private Parts cut(Side side, int round, Rows rows) {
        Parts parts = new Parts(side, round);
        rows.read(parts::add);
        parts.finish();
        return parts;
    }

    /** Builds as much as fits, probes it with the whole other side, and goes on with the rest. */
    private final class InPieces {
        private final Side side;
        private final Pile probe;
        private final JoinOutput output;
        private final JoinMemory.Share share = memory.new Share();
        private final List<Block> piece = new ArrayList<>();

        /** For each block of the probe side, which rows have found a partner in any piece. */
        private final List<BitSet> matched = new ArrayList<>();

        private int blocksRead;

        InPieces(Side side, Pile probe, JoinOutput output) {
            this.side = side;
            this.probe = probe;
            this.output = output;
        }

        void join(Pile build) {
            build.read(
                    block -> {
                        if (!piece.isEmpty() && !share.hasRoomFor(JoinMemory.weight(block))) {
                            joinPiece(false);
                        }
                        piece.add(block);
                        share.grow(JoinMemory.weight(block));
                    });
            if (!piece.isEmpty()) {
                joinPiece(true);
            } else if (shape.kind().keepsUnmatched(side.other())) {
                probe.read(block -> output.settle(side.other(), block, row -> false));
            }
        }

        private void joinPiece(boolean last) {
            JoinTable table = JoinTable.taking(shape, side, condition, piece);
            blocksRead = 0;
            probe.read(
                    block -> {
                        boolean[] found = table.probe(block, output);
                        if (shape.kind().tracks(side.other())) {
                            track(block, found, last);
                        }
                    });
            table.finish(output);
            share.release();
        }

        private void track(Block block, boolean[] found, boolean last) {
            if (blocksRead == matched.size()) {
                matched.add(new BitSet());
            }
            BitSet before = matched.get(blocksRead++);
            if (last) {
                output.settle(side.other(), block, row -> found[row] || before.get(row));
                return;
            }
            for (int row = 0; row < found.length; row++) {
                if (found[row]) {
                    before.set(row);
                }
            }
        }
    }
}
