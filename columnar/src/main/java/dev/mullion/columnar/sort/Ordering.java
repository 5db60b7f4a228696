package dev.mullion.columnar.sort;

/**
 * The outcome of a sort.
 *
 * @param rows the input row at each sorted position; ties keep their input order
 * @param groupStarts for each position, whether its grouping keys differ from the one before
 * @param peerStarts for each position, whether any of its keys differ from the one before
 */
public record Ordering(int[] rows, boolean[] groupStarts, boolean[] peerStarts) {}
