package dev.mullion.store.scan;

import dev.mullion.store.definition.IndexDefinition;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a table a scan reads, and in what form.
 *
 * @param index the name of the index
 * @param partitions their ids; null for all
 * @param buckets their numbers in each of those partitions; null for all
 * @param merged whether each key must come once, with its final values. If not, a key may come as
 *     several partial rows, except in a UNIQUE table or with a REPLACE column, which are always
 *     merged.
 */
public record Reading(
        String index,
        @Nullable Set<Integer> partitions,
        @Nullable Set<Integer> buckets,
        boolean merged)
        implements Serializable {
    /** The table as a query sees it. */
    public static final Reading BASE = new Reading(IndexDefinition.BASE_NAME, null, null, true);

    public Reading withIndex(String name) {
        return new Reading(name, partitions, buckets, merged);
    }

    public Reading withPartitions(Set<Integer> ids) {
        return new Reading(index, Set.copyOf(ids), buckets, merged);
    }

    public Reading withBuckets(Set<Integer> numbers) {
        return new Reading(index, partitions, Set.copyOf(numbers), merged);
    }

    public Reading partial() {
        return new Reading(index, partitions, buckets, false);
    }

    public boolean hasPartition(int id) {
        return partitions == null || partitions.contains(id);
    }

    public boolean hasBucket(int number) {
        return buckets == null || buckets.contains(number);
    }
}
