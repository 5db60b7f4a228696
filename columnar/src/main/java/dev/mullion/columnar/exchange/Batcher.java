package dev.mullion.columnar.exchange;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes items on in lists of about one weight. */
public final class Batcher<T> {
    private final long fullWeight;
    private final Consumer<List<T>> consumer;
    private List<T> items = new ArrayList<>();
    private long weight;

    public Batcher(long fullWeight, Consumer<List<T>> consumer) {
        this.fullWeight = fullWeight;
        this.consumer = consumer;
    }

    public void add(T item, long itemWeight) {
        if (weight + itemWeight > fullWeight) {
            flush();
        }
        items.add(item);
        weight += itemWeight;
    }

    public void flush() {
        List<T> batch = items;
        items = new ArrayList<>();
        weight = 0;
        if (!batch.isEmpty()) {
            consumer.accept(batch);
        }
    }
}
