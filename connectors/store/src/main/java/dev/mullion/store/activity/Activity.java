package dev.mullion.store.activity;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;

/** What the whole process, or one task in it, has done so far. Any thread may read it. */
public final class Activity {
    public static final Activity PROCESS = new Activity();

    private static final ThreadLocal<Activity> TASK = new ThreadLocal<>();

    private final Map<Count, LongAdder> totals = new EnumMap<>(Count.class);
    private final Map<String, Size> tables = new ConcurrentHashMap<>();

    /** A table as of one snapshot. */
    public record Size(String directory, long snapshot, long files, long partitions) {}

    private Activity() {
        for (Count count : Count.values()) {
            totals.put(count, new LongAdder());
        }
    }

    /** Counts what this thread does from now until it ends. Empty if it is counted already. */
    public static Optional<Activity> beginTask() {
        if (TASK.get() != null) {
            return Optional.empty();
        }
        TASK.set(new Activity());
        return Optional.of(TASK.get());
    }

    /** Makes work for another thread count for this thread's task. */
    public static Runnable delegated(Runnable work) {
        Activity task = TASK.get();
        return () -> {
            TASK.set(task);
            try {
                work.run();
            } finally {
                TASK.remove();
            }
        };
    }

    public static void noteTable(String id, Size size) {
        for (Activity activity : current()) {
            activity.tables.merge(
                    id, size, (known, seen) -> known.snapshot > seen.snapshot ? known : seen);
        }
    }

    /**
     * @param gone gets the id and the identity of the directory of each table that was noted
     */
    public static void forgetTables(BiPredicate<String, String> gone) {
        for (Activity activity : current()) {
            activity.tables
                    .entrySet()
                    .removeIf(table -> gone.test(table.getKey(), table.getValue().directory));
        }
    }

    public long total(Count count) {
        return Objects.requireNonNull(totals.get(count)).sum();
    }

    public long liveFiles() {
        return tables.values().stream().mapToLong(Size::files).sum();
    }

    public long livePartitions() {
        return tables.values().stream().mapToLong(Size::partitions).sum();
    }

    static List<Activity> current() {
        Activity task = TASK.get();
        return task == null ? List.of(PROCESS) : List.of(PROCESS, task);
    }

    void add(Count count, long amount) {
        Objects.requireNonNull(totals.get(count)).add(amount);
    }
}
