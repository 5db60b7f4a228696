package dev.mullion.columnar;

import dev.mullion.columnar.exchange.BlockStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A store with no limit, for tests that need no Flink. */
public final class HeapStore implements BlockStore {
    private final List<List<byte[]>> lists = new ArrayList<>();

    @Override
    public int newList() {
        lists.add(new ArrayList<>());
        return lists.size() - 1;
    }

    @Override
    public void append(int list, byte[] block) {
        lists.get(list).add(block);
    }

    @Override
    public void read(int list, Consumer<byte[]> reader) {
        lists.get(list).forEach(reader);
    }

    @Override
    public void release(int list) {
        lists.get(list).clear();
    }
}
