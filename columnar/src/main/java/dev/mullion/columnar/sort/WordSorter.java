package dev.mullion.columnar.sort;

import dev.mullion.columnar.block.Bits;
import dev.mullion.columnar.block.Columns;
import java.util.ArrayDeque;

/**
 * Sorts rows by the first word of their key, and each run of ties by the next. A word and its row
 * number share one long, so the radix sort moves a single array and is stable.
 */
final class WordSorter {
    private final RadixSorter radixSorter = new RadixSorter();
    private final ArrayDeque<Ties> unsorted = new ArrayDeque<>();
    private long[] words = {};

    private record Ties(int level, int from, int to) {}

    /** The width of the words with which this many rows are sorted. */
    static int wordBits(int rows) {
        return Long.SIZE - 1 - Bits.needed(rows);
    }

    Ordering sort(KeyWords key, int rows) {
        Ordering ordering =
                new Ordering(Columns.sequence(0, rows), new boolean[rows], new boolean[rows]);
        if (rows == 0) {
            return ordering;
        }
        if (words.length < rows) {
            words = new long[rows + rows / 4];
        }
        ordering.groupStarts()[0] = true;
        ordering.peerStarts()[0] = true;
        int rowBits = Bits.needed(rows);
        unsorted.push(new Ties(0, 0, rows));
        while (!unsorted.isEmpty()) {
            Ties ties = unsorted.pop();
            key.read(ties.level, ordering.rows(), words, ties.from, ties.to);
            attachRows(ordering.rows(), rowBits, ties.from, ties.to);
            radixSorter.sort(words, ties.from, ties.to);
            detachRows(ordering, rowBits, key.groupBits(ties.level), ties.from, ties.to);
            if (key.hasLevel(ties.level + 1)) {
                findTies(key, ordering.peerStarts(), rowBits, ties);
            }
        }
        return ordering;
    }

    private void attachRows(int[] rows, int rowBits, int from, int to) {
        long[] packed = words;
        for (int i = from; i < to; i++) {
            packed[i] = packed[i] << rowBits | rows[i];
        }
    }

    private void detachRows(Ordering ordering, int rowBits, long groupBits, int from, int to) {
        long[] packed = words;
        int[] rows = ordering.rows();
        boolean[] groupStarts = ordering.groupStarts();
        boolean[] peerStarts = ordering.peerStarts();
        long rowMask = (1L << rowBits) - 1;
        rows[from] = (int) (packed[from] & rowMask);
        for (int i = from + 1; i < to; i++) {
            long difference = (packed[i] ^ packed[i - 1]) >>> rowBits;
            rows[i] = (int) (packed[i] & rowMask);
            peerStarts[i] = difference != 0;
            groupStarts[i] = (difference & groupBits) != 0;
        }
    }

    private void findTies(KeyWords key, boolean[] peerStarts, int rowBits, Ties sorted) {
        int start = sorted.from;
        for (int i = start + 1; i <= sorted.to; i++) {
            if (i == sorted.to || peerStarts[i]) {
                if (i - start > 1 && !key.endsWith(words[start] >>> rowBits)) {
                    unsorted.push(new Ties(sorted.level + 1, start, i));
                }
                start = i;
            }
        }
    }
}
