package dev.mullion.columnar.exchange;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes items on in lists of about one weight. */
final class Batcher<T> {
    private final long fullWeight;
    private final Consumer<List<T>> consumer;
    private List<T> items = new ArrayList<>();
    private long weight;

    Batcher(long fullWeight, Consumer<List<T>> consumer) {
        this.fullWeight = fullWeight;
        this.consumer = consumer;
    }

    void add(T item, long itemWeight) {
        if (weight + itemWeight > fullWeight) {
            flush();
        }
        items.add(item);
        weight += itemWeight;
    }

    void flush() {
        List<T> batch = items;
        items = new ArrayList<>();
        weight = 0;
        if (!batch.isEmpty()) {
            consumer.accept(batch);
        }
    }
}
