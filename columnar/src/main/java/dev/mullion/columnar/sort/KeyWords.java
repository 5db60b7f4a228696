package dev.mullion.columnar.sort;

/** A sort key of any length, read as a series of words that compare as unsigned numbers. */
interface KeyWords {
    /** Writes word {@code level} of {@code rows[i]} to {@code words[i]}, for the given range. */
    void read(int level, int[] rows, long[] words, int from, int to);

    /** Whether any row's key may be long enough to have a word at this level. */
    boolean hasLevel(int level);

    /** Whether a key that holds this word is known to have no more. */
    boolean endsWith(long word);

    /** The bits of a word that belong to the grouping keys. */
    long groupBits(int level);
}
