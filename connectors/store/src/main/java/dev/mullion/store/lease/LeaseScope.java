package dev.mullion.store.lease;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every snapshot that its thread looks up readable until it is closed, as for a statement.
 */
public final class LeaseScope implements AutoCloseable {
    private static final ThreadLocal<@Nullable LeaseScope> CURRENT = new ThreadLocal<>();

    private final @Nullable LeaseScope outer = CURRENT.get();
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();

    private LeaseScope() {}

    public static LeaseScope open() {
        LeaseScope scope = new LeaseScope();
        CURRENT.set(scope);
        return scope;
    }

    public static <T> T call(Supplier<T> work) {
        LeaseScope scope = open();
        try (scope) {
            return work.get();
        }
    }

    /** Hands a lease to this thread's scope. Returns false if it has none. */
    public static boolean adopt(String table, Lease lease) {
        LeaseScope scope = CURRENT.get();
        // The earlier lease is on an older snapshot, so it covers this one.
        if (scope != null && scope.leases.putIfAbsent(table, lease) != null) {
            lease.close();
        }
        return scope != null;
    }

    /** Ends this thread's leases on a table that it is removing. */
    public static void release(String table) {
        for (LeaseScope scope = CURRENT.get(); scope != null; scope = scope.outer) {
            Optional.ofNullable(scope.leases.remove(table)).ifPresent(Lease::close);
        }
    }

    /** Takes no more leases, but keeps those it has. Any thread may then close it. */
    public void detach() {
        if (CURRENT.get() == this) {
            CURRENT.set(outer);
        }
    }

    @Override
    public void close() {
        detach();
        leases.values().forEach(Lease::close);
        leases.clear();
    }
}
