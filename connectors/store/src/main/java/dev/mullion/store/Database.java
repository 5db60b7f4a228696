package dev.mullion.store;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The names in one database. Each instance has maps of its own, which ignore case. */
record Database(
        long id,
        String comment,
        Map<String, String> properties,
        SortedMap<String, CatalogEntry> entries,
        SortedMap<String, StoredFunction> functions) {
    Database {
        entries = ignoringCase(entries);
        functions = ignoringCase(functions);
    }

    static Database empty(long id, String comment, Map<String, String> properties) {
        return new Database(id, comment, properties, new TreeMap<>(), new TreeMap<>());
    }

    Database copy() {
        return new Database(id, comment, properties, entries, functions);
    }

    static <V> SortedMap<String, V> ignoringCase(Map<String, V> values) {
        SortedMap<String, V> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(values);
        return copy;
    }
}
