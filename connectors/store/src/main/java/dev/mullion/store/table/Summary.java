package dev.mullion.store.table;

import java.util.Map;

/**
 * What a snapshot tells of itself, so that nobody has to read manifests or history for it.
 *
 * @param lastChange the newest snapshot that was not upkeep
 * @param rows the stored rows of the live partitions, by index
 */
record Summary(int formatVersion, long lastChange, Map<Integer, Long> rows, Ledger ledger) {}
