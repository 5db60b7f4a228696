package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.Leases;
import java.io.Serializable;
import java.time.Clock;

/** Lets a job lease the snapshot that it was planned on, in whichever process it runs. */
public record Claim(Location table, long snapshot) implements Serializable {
    /**
     * Keeps what is left of the snapshot and of all later ones. If it has already expired, the job
     * can still succeed, and otherwise fails on the first file that is gone.
     */
    public Lease hold() {
        return new Leases(table, Clock.systemUTC()).take(snapshot).orElse(Lease.NONE);
    }
}
