package dev.mullion.columnar.window;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Lets kernels share work: each key's value is computed once. A key always has one value type. */
final class Memo {
    private final Map<Object, Object> values = new HashMap<>();

    /** Unlike {@code computeIfAbsent}, this lets one computation ask for another. */
    @SuppressWarnings("unchecked")
    <T> T get(Object key, Supplier<T> compute) {
        T value = (T) values.get(key);
        if (value == null) {
            value = compute.get();
            put(key, value);
        }
        return value;
    }

    void put(Object key, Object value) {
        values.put(key, value);
    }
}
