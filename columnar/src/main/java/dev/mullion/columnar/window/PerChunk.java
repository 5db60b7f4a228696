package dev.mullion.columnar.window;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something computed once for each chunk and looked up for each row. */
final class PerChunk<T> {
    private final Function<Chunk, T> compute;
    private @Nullable Chunk lastChunk;
    private @Nullable T lastValue;

    PerChunk(Function<Chunk, T> compute) {
        this.compute = compute;
    }

    T of(Chunk chunk) {
        T value = lastValue;
        if (value == null || chunk != lastChunk) {
            value = chunk.memo().get(this, () -> compute.apply(chunk));
            lastValue = value;
            lastChunk = chunk;
        }
        return value;
    }
}
