package dev.mullion.store.definition;

import java.io.Serializable;

/** The name of a table, view or function. The warehouse keeps its case but ignores it. */
public record TableName(String database, String name) implements Serializable {
    @Override
    public String toString() {
        return database + "." + name;
    }
}
