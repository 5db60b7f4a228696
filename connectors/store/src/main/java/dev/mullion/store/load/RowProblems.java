package dev.mullion.store.load;

import org.jspecify.annotations.Nullable;

/** For each row of a block, the first reason found why it cannot be loaded. */
public final class RowProblems {
    private static final int MAX_SHOWN_CHARACTERS = 100;

    private final int rows;
    private @Nullable String @Nullable [] problems;

    public RowProblems(int rows) {
        this.rows = rows;
    }

    public boolean isEmpty() {
        return problems == null;
    }

    public @Nullable String get(int row) {
        return problems == null ? null : problems[row];
    }

    public void add(int row, String problem) {
        if (problems == null) {
            problems = new String[rows];
        }
        if (problems[row] == null) {
            problems[row] = problem;
        }
    }

    /**
     * @param reason what a {@link ColumnFiller} said of the value
     */
    public void add(int row, String column, String value, String reason) {
        add(row, "in column '%s', '%s' %s".formatted(column, shorten(value), reason));
    }

    static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_SHOWN_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_CHARACTERS)) + "...";
    }
}
