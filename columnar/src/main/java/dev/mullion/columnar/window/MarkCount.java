package dev.mullion.columnar.window;

/**
 * One chunk's marks in brief. Whether its first row is marked can depend on the chunk before, so
 * that row is kept apart from the {@code inner} marks.
 *
 * @param firstInner the row of the first inner mark, if there is one
 * @param lastInner the row of the last inner mark, or 0
 */
record MarkCount(boolean atStart, int inner, int firstInner, int lastInner) {
    static MarkCount of(boolean[] flags) {
        int inner = 0;
        for (int row = 1; row < flags.length; row++) {
            inner += flags[row] ? 1 : 0;
        }
        int first = 1;
        while (first < flags.length && !flags[first]) {
            first++;
        }
        int last = inner == 0 ? 0 : flags.length - 1;
        while (last > 0 && !flags[last]) {
            last--;
        }
        return new MarkCount(flags[0], inner, first, last);
    }
}
