package dev.mullion.connector;

import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * While open, makes this thread see one snapshot of each table. Flink looks a table up once for
 * each mention, so without it the two sides of a self-join could straddle a commit.
 */
public final class SnapshotPins implements AutoCloseable {
    private static final ThreadLocal<@Nullable Map<String, TableSnapshot>> PINNED =
            new ThreadLocal<>();

    private final boolean outermost;

    private SnapshotPins(boolean outermost) {
        this.outermost = outermost;
    }

    /** Pins may be nested, as when a statement expands a view. The outermost decides. */
    public static SnapshotPins open() {
        boolean outermost = PINNED.get() == null;
        if (outermost) {
            PINNED.set(new HashMap<>());
        }
        return new SnapshotPins(outermost);
    }

    /** The snapshot of a table that was looked up while these pins were open, if it was. */
    public Optional<TableSnapshot> pinned(Table table) {
        return Optional.ofNullable(PINNED.get()).map(pinned -> pinned.get(table.id()));
    }

    static TableSnapshot snapshot(Table table) {
        Map<String, TableSnapshot> pinned = PINNED.get();
        return pinned == null
                ? table.snapshot()
                : pinned.computeIfAbsent(table.id(), id -> table.snapshot());
    }

    @Override
    public void close() {
        if (outermost) {
            PINNED.remove();
        }
    }
}
