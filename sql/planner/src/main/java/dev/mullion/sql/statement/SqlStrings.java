package dev.mullion.sql.statement;

/** Writes text into SQL. */
public final class SqlStrings {
    private SqlStrings() {}

    /** A string literal on one line that reads back as this text. */
    public static String quote(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                        .replace("\0", "\\0")
                + "'";
    }
}
