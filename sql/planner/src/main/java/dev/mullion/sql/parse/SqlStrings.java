package dev.mullion.sql.parse;

/** Writes text into SQL. */
public final class SqlStrings {
    private SqlStrings() {}

    /** A string literal on one line that reads back as this text. */
    public static String quote(String text) {
        return quote(text, '\'');
    }

    public static String quote(String text, char mark) {
        return mark
                + text.replace("\\", "\\\\")
                        .replace(String.valueOf(mark), String.valueOf(mark).repeat(2))
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                        .replace("\0", "\\0")
                + mark;
    }
}
