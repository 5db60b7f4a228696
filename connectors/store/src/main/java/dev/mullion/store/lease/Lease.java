package dev.mullion.store.lease;

import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Holds until it is closed, or its process ends. Closing it again does nothing. */
public interface Lease extends AutoCloseable {
    Lease NONE = () -> {};

    /** Closes a lease that was just taken, unless a check that follows it passes. */
    static Optional<Lease> keptIf(Optional<Lease> taken, BooleanSupplier check) {
        boolean passed = false;
        try {
            passed = taken.isPresent() && check.getAsBoolean();
            return passed ? taken : Optional.empty();
        } finally {
            if (!passed) {
                taken.ifPresent(Lease::close);
            }
        }
    }

    @Override
    void close();
}
