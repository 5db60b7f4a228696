package dev.mullion.columnar.stream;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a worker keeps everything that must survive a restart. All of it belongs to some bin. */
public interface StreamState {

    @Nullable Held get(PartitionKey key);

    /** Null removes the partition. */
    void put(PartitionKey key, @Nullable Held held);

    void forEachPartition(Consumer<Held> action);

    void addBundle(long id, Bundle bundle);

    Bundle takeBundle(int bin, long id);

    void forEachBundle(BiConsumer<Long, Bundle> action);

    void setTimer(PartitionKey key, long time);

    void cancelTimer(PartitionKey key, long time);

    /** Removes the timers up to and including this time, and returns their partitions. */
    List<PartitionKey> fireTimers(long time);
}
