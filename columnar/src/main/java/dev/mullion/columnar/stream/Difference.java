package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Ints;
import java.util.List;

/** The changes from one set of output rows to another. A row that both have is no change. */
final class Difference {
    private static final int NONE = -1;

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
        int count = going.length;
        int[] deleted = Ints.where(count, i -> going[i] != NONE && coming[i] == NONE);
        int[] updated = Ints.where(count, i -> going[i] != NONE && coming[i] != NONE);
        int[] inserted = Ints.where(count, i -> going[i] == NONE && coming[i] != NONE);
        out.delete(before.gather(Ints.pick(going, deleted)));
        out.update(
                before.gather(Ints.pick(going, updated)), after.gather(Ints.pick(coming, updated)));
        out.insert(after.gather(Ints.pick(coming, inserted)));
    }

    /** Rows can swap results, or change in a column that is not put out. */
    private static void cancelEqualRows(Block before, int[] going, Block after, int[] coming) {
        int[] gone = Ints.where(going.length, i -> going[i] != NONE);
        int[] come = Ints.where(coming.length, i -> coming[i] != NONE);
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
}
