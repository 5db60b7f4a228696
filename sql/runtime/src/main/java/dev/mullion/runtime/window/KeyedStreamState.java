package dev.mullion.runtime.window;

import static dev.mullion.runtime.window.HandlerAggregator.call;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.stream.Bundle;
import dev.mullion.columnar.stream.Held;
import dev.mullion.columnar.stream.PartitionKey;
import dev.mullion.columnar.stream.StreamState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.table.runtime.util.StateConfigUtil;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * A streaming window's state in Flink's backend. Flink's key is the bin, so that a whole bundle has
 * one key, and bins move between workers when a job is rescaled.
 */
final class KeyedStreamState implements StreamState, Triggerable<Integer, PartitionKey> {
    private static final Integer[] KEYS = evenKeys();

    private final AbstractStreamOperator<?> operator;
    private final InternalTimeServiceManager<?> clock;
    private final int[] ownBins;
    private final MapState<PartitionKey, Held> partitions;
    private final MapState<Long, Bundle> bundles;
    private final ValueState<Long> closedTime;
    private final ValueState<Long> lastArrival;
    private final ValueState<String> signature;
    private final InternalTimerService<PartitionKey> timers;
    private List<PartitionKey> fired = new ArrayList<>();
    private int currentBin = -1;

    /**
     * @param ttlMillis how long a partition that gets no rows is kept, or 0 for ever
     */
    KeyedStreamState(
            AbstractStreamOperator<?> operator,
            InternalTimeServiceManager<?> clock,
            long ttlMillis) {
        this.clock = clock;
        this.operator = operator;
        KeyedStateStore store = operator.getKeyedStateStore();
        MapStateDescriptor<PartitionKey, Held> held =
                new MapStateDescriptor<>(
                        "partitions",
                        new StreamSerializers.Keys(),
                        new StreamSerializers.Partitions());
        if (ttlMillis > 0) {
            held.enableTimeToLive(StateConfigUtil.createTtlConfig(ttlMillis));
        }
        partitions = store.getMapState(held);
        bundles =
                store.getMapState(
                        new MapStateDescriptor<>(
                                "backlog",
                                LongSerializer.INSTANCE,
                                new StreamSerializers.Bundles()));
        closedTime = store.getState(new ValueStateDescriptor<>("closed", LongSerializer.INSTANCE));
        lastArrival =
                store.getState(new ValueStateDescriptor<>("arrival", LongSerializer.INSTANCE));
        signature =
                store.getState(new ValueStateDescriptor<>("signature", StringSerializer.INSTANCE));
        timers = operator.getInternalTimerService("wakes", new StreamSerializers.Keys(), this);
        TaskInfo task = operator.getRuntimeContext().getTaskInfo();
        ownBins =
                Ints.where(
                        Bundle.BINS,
                        bin ->
                                KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                                KEYS[bin],
                                                task.getMaxNumberOfParallelSubtasks(),
                                                task.getNumberOfParallelSubtasks())
                                        == task.getIndexOfThisSubtask());
    }

    static Integer keyOf(Bundle bundle) {
        return KEYS[bundle.bin()];
    }

    /** Keys that fall evenly on Flink's key groups, as 0, 1, 2, … do not. */
    private static Integer[] evenKeys() {
        Integer[] keys = new Integer[Bundle.BINS];
        for (int key = 0, found = 0; found < keys.length; key++) {
            int bin = KeyGroupRangeAssignment.assignToKeyGroup(key, keys.length);
            if (keys[bin] == null) {
                keys[bin] = key;
                found++;
            }
        }
        return keys;
    }

    /** Refuses state that another window wrote, whose bytes would mean something else. */
    void claim(String window) throws IOException {
        for (int bin : ownBins) {
            select(bin);
            String saved = signature.value();
            if (saved != null && !saved.equals(window)) {
                throw new UserError(
                        "The savepoint holds the state of another window, "
                                + saved
                                + ", where the query now has "
                                + window
                                + ". Restore it with the query that wrote it, or start without it.");
            }
            signature.update(window);
        }
    }

    /** For each bin, the time up to which it was closed when it was saved. */
    long[] closedTimes() throws IOException {
        return read(closedTime);
    }

    long lastArrival() throws IOException {
        return Arrays.stream(read(lastArrival)).max().orElseThrow();
    }

    void saveTimes(IntToLongFunction closedOfBin, long arrival) throws IOException {
        for (int bin : ownBins) {
            select(bin);
            closedTime.update(closedOfBin.applyAsLong(bin));
            lastArrival.update(arrival);
        }
    }

    /** Flink has set its key to that of an incoming record. */
    void selected(int bin) {
        currentBin = bin;
    }

    @Override
    public @Nullable Held get(PartitionKey key) {
        select(key.bin());
        try {
            return partitions.get(key);
        } catch (Exception e) {
            throw new FlinkRuntimeException(e);
        }
    }

    @Override
    public void put(PartitionKey key, @Nullable Held held) {
        select(key.bin());
        call(held == null ? () -> partitions.remove(key) : () -> partitions.put(key, held));
    }

    @Override
    public void forEachPartition(Consumer<Held> action) {
        for (int bin : ownBins) {
            select(bin);
            call(() -> partitions.values().forEach(action));
        }
    }

    @Override
    public void addBundle(long id, Bundle bundle) {
        select(bundle.bin());
        call(() -> bundles.put(id, bundle));
    }

    @Override
    public Bundle takeBundle(int bin, long id) {
        select(bin);
        try {
            Bundle bundle = bundles.get(id);
            bundles.remove(id);
            return bundle;
        } catch (Exception e) {
            throw new FlinkRuntimeException(e);
        }
    }

    @Override
    public void forEachBundle(BiConsumer<Long, Bundle> action) {
        for (int bin : ownBins) {
            select(bin);
            call(
                    () ->
                            bundles.entries()
                                    .forEach(
                                            entry ->
                                                    action.accept(
                                                            entry.getKey(), entry.getValue())));
        }
    }

    @Override
    public void setTimer(PartitionKey key, long time) {
        select(key.bin());
        timers.registerEventTimeTimer(key, time);
    }

    @Override
    public void cancelTimer(PartitionKey key, long time) {
        select(key.bin());
        timers.deleteEventTimeTimer(key, time);
    }

    /**
     * The operator gives Flink's timers no watermark, so they can count microseconds of any clock.
     */
    @Override
    public List<PartitionKey> fireTimers(long time) {
        fired = new ArrayList<>();
        call(() -> clock.advanceWatermark(new Watermark(time)));
        currentBin = -1;
        return fired;
    }

    @Override
    public void onEventTime(InternalTimer<Integer, PartitionKey> timer) {
        fired.add(timer.getNamespace());
    }

    @Override
    public void onProcessingTime(InternalTimer<Integer, PartitionKey> timer) {
        throw new IllegalStateException("No such timer is ever set");
    }

    private long[] read(ValueState<Long> state) throws IOException {
        long[] values = new long[Bundle.BINS];
        Arrays.fill(values, Long.MIN_VALUE);
        for (int bin : ownBins) {
            select(bin);
            values[bin] = Objects.requireNonNullElse(state.value(), Long.MIN_VALUE);
        }
        return values;
    }

    private void select(int bin) {
        if (bin != currentBin) {
            operator.setCurrentKey(KEYS[bin]);
            currentBin = bin;
        }
    }
}
