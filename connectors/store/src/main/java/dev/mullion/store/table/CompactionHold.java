package dev.mullion.store.table;

import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import java.util.List;
import java.util.stream.LongStream;

/** Holds compaction off a table, and at its end reports the files that were added meanwhile. */
final class CompactionHold {
    private CompactionHold() {}

    static Lease take(Table table, Table.Listener listener) {
        Claim start;
        Lease history;
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            start = table.snapshot().claim();
            history = start.hold();
        }
        Lease held = table.leases().holdCompaction();
        return () -> {
            held.close();
            listener.changed(
                    table,
                    () -> {
                        try (history) {
                            return addedSince(table, start.snapshot());
                        }
                    });
        };
    }

    private static List<DataFile> addedSince(Table table, long start) {
        return LongStream.rangeClosed(start + 1, table.versions().newest(start))
                .mapToObj(table::snapshot)
                .filter(commit -> !commit.isUpkeep())
                .flatMap(commit -> commit.added().stream())
                .toList();
    }
}
