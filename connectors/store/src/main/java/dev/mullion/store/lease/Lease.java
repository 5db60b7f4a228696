package dev.mullion.store.lease;

/** Holds until it is closed, or its process ends. Closing it again does nothing. */
public interface Lease extends AutoCloseable {
    Lease NONE = () -> {};

    @Override
    void close();
}
