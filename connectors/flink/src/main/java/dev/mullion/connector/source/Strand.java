package dev.mullion.connector.source;

import dev.mullion.store.change.Unit;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One reader's place in a table's history, for the buckets whose number leaves this remainder. A
 * key stays in its strand, so its changes keep their order however strands move among readers.
 *
 * @param from the snapshot whose rows have all been emitted, or 0 for none
 * @param to the snapshot that is being reached; {@code from} between two steps
 * @param emitted how many of the changes on that way have been
 * @param watermark the greatest that the emitted rows allow
 */
record Strand(String table, int number, int count, long from, long to, long emitted, long watermark)
        implements Assignment {
    static List<Strand> start(String table, long snapshot, int count) {
        return IntStream.range(0, count)
                .mapToObj(
                        number -> new Strand(table, number, count, 0, snapshot, 0, Long.MIN_VALUE))
                .toList();
    }

    @Override
    public int worker() {
        return number;
    }

    /** The oldest snapshot whose files it may still read. */
    long needed() {
        return from == 0 ? to : from;
    }

    boolean has(Unit unit) {
        return unit.bucket() % count == number;
    }

    Strand toward(long snapshot) {
        return new Strand(table, number, count, from, snapshot, 0, watermark);
    }

    Strand after(long changes, long newWatermark) {
        return new Strand(table, number, count, from, to, changes, newWatermark);
    }

    Strand arrived() {
        return new Strand(table, number, count, to, to, 0, watermark);
    }
}
