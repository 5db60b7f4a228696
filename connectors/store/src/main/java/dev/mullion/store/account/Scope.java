package dev.mullion.store.account;

import dev.mullion.store.definition.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The whole warehouse, a database or a table. It goes by name, in any case. Null stands for {@code
 * *}.
 */
public record Scope(@Nullable String database, @Nullable String table) {
    public static final Scope EVERYTHING = new Scope(null, null);

    public static Scope of(String database) {
        return new Scope(database, null);
    }

    public static Scope of(TableName table) {
        return new Scope(table.database(), table.name());
    }

    boolean covers(Scope other) {
        return (database == null || database.equalsIgnoreCase(other.database))
                && (table == null || table.equalsIgnoreCase(other.table));
    }

    boolean sameAs(Scope other) {
        return covers(other) && other.covers(this);
    }

    @Override
    public String toString() {
        return (database == null ? "*" : database) + "." + (table == null ? "*" : table);
    }
}
