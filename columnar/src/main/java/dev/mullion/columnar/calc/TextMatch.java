package dev.mullion.columnar.calc;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Dictionary;
import dev.mullion.columnar.block.LongColumn;
import java.util.Arrays;

/** A test of strings against constants. It looks at a repeated value once. */
public sealed interface TextMatch extends Operation {
    boolean holds(byte[] data, int start, int end);

    @Override
    default Column apply(Column... operands) {
        BytesColumn text = (BytesColumn) operands[0];
        Dictionary entries = text.dictionary();
        int[] ids = text.ids();
        long[] out = new long[ids.length];
        if (entries.size() < ids.length) {
            long[] results = new long[entries.size()];
            Arrays.setAll(results, id -> test(entries, id));
            for (int row = 0; row < out.length; row++) {
                out[row] = results[ids[row]];
            }
        } else {
            for (int row = 0; row < out.length; row++) {
                out[row] = test(entries, ids[row]);
            }
        }
        return new LongColumn(out, text.nulls());
    }

    private long test(Dictionary entries, int id) {
        return holds(entries.data(), entries.start(id), entries.start(id + 1)) ? 1 : 0;
    }

    private static boolean isAt(byte[] data, int at, byte[] part) {
        return part.length == 0
                || (data[at] == part[0]
                        && Arrays.equals(data, at, at + part.length, part, 0, part.length));
    }

    /** Equality with one of a few constants. */
    record OneOf(byte[][] constants) implements TextMatch {
        @Override
        public boolean holds(byte[] data, int start, int end) {
            for (byte[] constant : constants) {
                if (constant.length == end - start && isAt(data, start, constant)) {
                    return true;
                }
            }
            return false;
        }
    }

    /**
     * LIKE, given the two or more parts that a pattern's percent signs leave. Only the outer ones
     * may be empty.
     */
    record Like(byte[][] parts) implements TextMatch {
        @Override
        public boolean holds(byte[] data, int start, int end) {
            byte[] last = parts[parts.length - 1];
            int from = start + parts[0].length;
            int to = end - last.length;
            if (from > to || !isAt(data, start, parts[0]) || !isAt(data, to, last)) {
                return false;
            }
            for (int i = 1; i < parts.length - 1 && from <= to; i++) {
                from = find(data, from, to, parts[i]) + parts[i].length;
            }
            return from <= to;
        }

        /**
         * Gives {@code to} if the part is not there. Two bytes seldom both match, so the branch is
         * foreseen.
         */
        private static int find(byte[] data, int from, int to, byte[] part) {
            int reach = part.length - 1;
            int first = part[0];
            int last = part[reach];
            for (int at = from; at < to - reach; at++) {
                if (((data[at] ^ first) | (data[at + reach] ^ last)) == 0 && isAt(data, at, part)) {
                    return at;
                }
            }
            return to;
        }
    }
}
