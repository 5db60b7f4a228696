package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.hash.RowHasher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The changes from one set of output rows to another. A row that both have is no change. */
final class Difference {
    private static final int NONE = -1;
    private static final int PIECE_ROWS = 4096;
    private static final int BITS_PER_ROW = 16;

    private final Ints befores = new Ints();
    private final Ints afters = new Ints();

    void insert(int after) {
        update(NONE, after);
    }

    void delete(int before) {
        update(before, NONE);
    }

    void update(int before, int after) {
        befores.add(before);
        afters.add(after);
    }

    /** Puts out the changes that were noted, which name rows of these blocks. */
    void send(Block before, Block after, Changes out) {
        int[] going = befores.toArray();
        int[] coming = afters.toArray();
        cancelEqualRows(before, going, after, coming);
        inPieces(
                going.length,
                i -> going[i] != NONE && coming[i] == NONE,
                piece -> out.delete(before.gather(Ints.pick(going, piece))));
        inPieces(
                going.length,
                i -> going[i] != NONE && coming[i] != NONE,
                piece ->
                        out.update(
                                before.gather(Ints.pick(going, piece)),
                                after.gather(Ints.pick(coming, piece))));
        inPieces(
                going.length,
                i -> going[i] == NONE && coming[i] != NONE,
                piece -> out.insert(after.gather(Ints.pick(coming, piece))));
    }

    private static void inPieces(int count, IntPredicate test, Consumer<int[]> action) {
        int[] changes = Ints.where(count, test);
        for (int from = 0; from < changes.length; from += PIECE_ROWS) {
            action.accept(
                    Arrays.copyOfRange(changes, from, Math.min(changes.length, from + PIECE_ROWS)));
        }
    }

    /** Rows can swap results, or change in a column that is not put out. */
    private static void cancelEqualRows(Block before, int[] going, Block after, int[] coming) {
        if (before.rows() == 0) {
            return;
        }
        long[] hashesBefore = SameRows.hashes(before);
        long[] hashesAfter = SameRows.hashes(after);
        int[] gone = mayMatch(going, hashesBefore, coming, hashesAfter);
        int[] come = mayMatch(coming, hashesAfter, Ints.pick(going, gone), hashesBefore);
        if (gone.length == 0 || come.length == 0) {
            return;
        }
        int[] ids =
                SameRows.ids(
                        Block.concat(
                                List.of(
                                        before.gather(Ints.pick(going, gone)),
                                        after.gather(Ints.pick(coming, come)))));
        int[] unmatched = new int[ids.length];
        int[] matched = new int[ids.length];
        for (int i = 0; i < gone.length; i++) {
            unmatched[ids[i]]++;
        }
        for (int i = 0; i < come.length; i++) {
            int id = ids[gone.length + i];
            if (unmatched[id]-- > 0) {
                matched[id]++;
                coming[come[i]] = NONE;
            }
        }
        for (int i = 0; i < gone.length; i++) {
            if (matched[ids[i]]-- > 0) {
                going[gone[i]] = NONE;
            }
        }
    }

    /** Few rows have an equal, and a bit for each hash rules most of the others out. */
    private static int[] mayMatch(int[] rows, long[] hashes, int[] others, long[] otherHashes) {
        int bits = (int) Math.min(Integer.MAX_VALUE, 1 + (long) BITS_PER_ROW * others.length);
        BitSet seen = new BitSet(bits);
        for (int other : others) {
            if (other != NONE) {
                seen.set(RowHasher.choose(otherHashes[other], bits));
            }
        }
        return Ints.where(
                rows.length,
                i -> rows[i] != NONE && seen.get(RowHasher.choose(hashes[rows[i]], bits)));
    }
}
