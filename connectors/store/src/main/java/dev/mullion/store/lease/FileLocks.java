package dev.mullion.store.lease;

import dev.mullion.store.io.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Locks on a disk, as byte ranges of one file. They last exactly as long as their holders. */
record FileLocks(Location file) implements Locks {
    /** Each number has so many bytes, since Java lets no two locks of a process overlap. */
    private static final long SLOTS = 1 << 20;

    @Override
    public void create() throws IOException {
        file.files().writeFile(file.path(), "", false);
    }

    @Override
    public Optional<Lease> share(long number) {
        return LockFile.tryLock(
                file, number * SLOTS + ThreadLocalRandom.current().nextLong(SLOTS), 1, true);
    }

    @Override
    public Optional<Lease> exclude(long from, long to) {
        return LockFile.tryLock(file, from * SLOTS, (to - from) * SLOTS, false);
    }

    @Override
    public boolean isFree(long from, long to) {
        if (!file.exists()) {
            return true;
        }
        Optional<Lease> probe = exclude(from, to);
        probe.ifPresent(Lease::close);
        return probe.isPresent();
    }

    @Override
    public long firstHeld(long from, long to) {
        long free = from;
        for (long above = to + 1, probe = to; above - free > 1; probe = (free + above) / 2) {
            if (isFree(from, probe)) {
                free = probe;
            } else {
                above = probe;
            }
        }
        return free;
    }

    @Override
    public boolean writable() {
        return LockFile.writable(file);
    }

    @Override
    public Duration pause() {
        return Duration.ofMillis(2);
    }
}
