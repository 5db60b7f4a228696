package dev.mullion.store;

import java.util.UUID;

/** The numbers by which statements show and choose things. They need no counter to agree on. */
final class Ids {
    private Ids() {}

    static long next() {
        return of(UUID.randomUUID().toString());
    }

    /** The last 48 bits of a table's id, all of which are random. */
    static long of(String table) {
        return UUID.fromString(table).getLeastSignificantBits() & ((1L << 48) - 1);
    }
}
