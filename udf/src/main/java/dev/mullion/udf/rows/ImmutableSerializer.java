package dev.mullion.udf.rows;

import org.jspecify.annotations.Nullable;

/** A serialiser of values that never change, so that Flink need not copy them. */
public abstract class ImmutableSerializer<T> extends ObjectSerializer<T> {
    private static final long serialVersionUID = 1;

    @Override
    public final boolean isImmutableType() {
        return true;
    }

    @Override
    public final T copy(T value) {
        return value;
    }

    @Override
    public @Nullable T createInstance() {
        return null;
    }
}
