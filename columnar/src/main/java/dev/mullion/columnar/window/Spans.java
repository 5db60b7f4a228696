package dev.mullion.columnar.window;

/**
 * For each row, the positions from {@code starts[row]} up to {@code ends[row]}; none unless the end
 * is the greater. Both seldom move back from one row to the next, which kernels exploit.
 */
record Spans(int[] starts, int[] ends) {}
