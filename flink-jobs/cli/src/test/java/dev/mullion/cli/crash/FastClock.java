package dev.mullion.cli.crash;

import java.io.Serializable;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;

/**
 * A time on which all processes agree, and in which a day takes under nine seconds. Partitions,
 * snapshots and orphans thus expire all through a run, and only leases protect the files in use.
 */
record FastClock(long originMillis) implements InstantSource, Serializable {
    private static final long SPEED = 10_000;

    long fromReal(long millis) {
        return originMillis + (millis - originMillis) * SPEED;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(fromReal(System.currentTimeMillis()));
    }

    Clock utc() {
        return withZone(ZoneOffset.UTC);
    }

    long today() {
        return LocalDate.now(utc()).toEpochDay();
    }
}
