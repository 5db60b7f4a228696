package dev.mullion.columnar.exchange;

import java.util.function.Consumer;

/** Holds encoded blocks off the heap, in numbered lists, and on disk when memory runs out. */
public interface BlockStore {
    /** Starts an empty list and returns its number. */
    int newList();

    void append(int list, byte[] block);

    /**
     * Hands over a list's blocks in the order of appending. The reader may append to other lists.
     */
    void read(int list, Consumer<byte[]> reader);

    /** Says that a list will not be read again. */
    void release(int list);
}
