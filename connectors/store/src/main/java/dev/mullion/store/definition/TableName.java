package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.io.Serializable;

/** The name of a table, view or function. The warehouse keeps its case but ignores it. */
public record TableName(String database, String name) implements Serializable {
    /** The most characters in any name. */
    public static final int MAX_LENGTH = 1024;

    public static void checkLength(String name) {
        if (name.codePointCount(0, name.length()) > MAX_LENGTH) {
            throw new UserError(
                    "The name '%s...' is longer than %d characters. Choose a shorter one."
                            .formatted(
                                    name.substring(0, name.offsetByCodePoints(0, 40)), MAX_LENGTH));
        }
    }

    @Override
    public String toString() {
        return database + "." + name;
    }
}
