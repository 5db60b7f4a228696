package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.Buckets;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.columnar.window.FrameAggregate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part of a window over a stream. Rows wait in a {@link Backlog} until their time is
 * closed. Then the partitions that they belong to are read from state and evaluated, many in one
 * block. Times are in microseconds.
 */
public final class StreamWindow {
    /** Partitions are evaluated together until they have this many rows, or bytes in state. */
    private static final int BATCH_ROWS = 1 << 15;

    private static final int BATCH_BYTES = 1 << 20;

    /** The new rows of one evaluation if results are large. So many full sketches take 32 MB. */
    private static final int STEP_ROWS = 1 << 11;

    /** The rows that an {@link #advance} took from the backlog, and those that it left in state. */
    public record Work(long freshRows, long keptRows) {}

    private final StreamPlan plan;
    private final StreamState state;
    private final Changes out;
    private final Backlog backlog;
    private final Batch.Evaluator evaluator;
    private final BlockCodec codec = new BlockCodec();
    private final BlockSorter sorter = new BlockSorter();
    private final boolean needsSteps;

    /** For each time, the number of partitions whose first waiting row has it. */
    private final @Nullable TreeMap<Long, Integer> waiting;

    private long lastArrival;
    private long freshRows;
    private long keptRows;

    /**
     * @param lastArrival what {@link #lastArrival} was when the state was saved
     * @param tracksWaiting whether {@link #firstWaiting} is needed
     */
    public StreamWindow(
            StreamPlan plan,
            StreamState state,
            Changes out,
            long lastArrival,
            boolean tracksWaiting) {
        this.plan = plan;
        this.state = state;
        this.out = out;
        this.lastArrival = lastArrival;
        backlog = new Backlog(plan, state);
        evaluator =
                plan.mode() == StreamPlan.Mode.CHANGELOG
                        ? new ChangelogEvaluator(plan)
                        : new OrderedEvaluator(plan);
        needsSteps =
                plan.mode() != StreamPlan.Mode.CHANGELOG
                        && plan.window().calls().stream()
                                .anyMatch(
                                        call ->
                                                call instanceof FrameAggregate own
                                                        && own.hasLargeResults());
        waiting = tracksWaiting ? new TreeMap<>() : null;
        if (tracksWaiting) {
            state.forEachPartition(held -> countWaiting(held, 1));
        }
    }

    /**
     * Takes rows in.
     *
     * @param closed event times up to this one are late
     */
    public void add(Bundle bundle, long closed, long now) {
        long arrival = Math.max(now, lastArrival + 1);
        lastArrival = arrival;
        Bundle kept = plan.clocks().isEmpty() ? bundle : stamped(bundle, arrival);
        if (plan.mode() != StreamPlan.Mode.EVENT_TIME) {
            backlog.add(new Bundle(kept.bin(), arrival, kept.rows(), kept.weight(), kept.bytes()));
        } else if (kept.first() > closed) {
            backlog.add(kept);
        } else {
            Block rows = codec.decode(kept.bytes());
            long[] times = ((LongColumn) rows.column(plan.timeColumn())).values();
            Block timely = rows.gather(Ints.where(times.length, row -> times[row] > closed));
            out.late(rows.rows() - timely.rows(), kept.first(), closed);
            if (timely.rows() > 0) {
                backlog.add(Bundle.of(plan, kept.bin(), timely, 0, timely.rows(), codec));
            }
        }
    }

    /** Returns a time that is not before any row's arrival so far, and before all that follow. */
    public long closeArrivals(long now) {
        lastArrival = Math.max(now, lastArrival);
        return lastArrival;
    }

    public long lastArrival() {
        return lastArrival;
    }

    /** Evaluates the rows up to a time, or with {@link StreamPlan#NEVER} all rows for good. */
    public Work advance(long closed) {
        freshRows = 0;
        keptRows = 0;
        backlog.drain(closed, needsSteps ? this::evaluateInSteps : this::evaluateRows);
        PartitionKey[] due = state.fireTimers(closed).toArray(PartitionKey[]::new);
        evaluate(due, plan.noRows(), new int[0], closed);
        return new Work(freshRows, keptRows);
    }

    /** The least time of a row that is closed, but waits for later ones. */
    public long firstWaiting() {
        return waiting == null || waiting.isEmpty() ? StreamPlan.NEVER : waiting.firstKey();
    }

    /**
     * Rows get times a microsecond apart, so that none are peers. That could run ahead of the
     * clock, so they share one time if a frame measures it.
     */
    private Bundle stamped(Bundle bundle, long arrival) {
        int tick = plan.window().calls().stream().anyMatch(CallReach::measuresTime) ? 0 : 1;
        Block rows = codec.decode(bundle.bytes());
        long[] times = new long[rows.rows()];
        Arrays.setAll(times, row -> arrival + (long) tick * row);
        lastArrival = times[times.length - 1];
        plan.clocks().forEach(clock -> rows.columns()[clock] = new LongColumn(times, null));
        return Bundle.of(plan, bundle.bin(), rows, 0, rows.rows(), codec);
    }

    /** In order of time. Rows of one time stay together, so that each step closes its last time. */
    private void evaluateInSteps(Block rows, long closed) {
        long[] times = ((LongColumn) rows.column(plan.timeColumn())).values();
        int[] order = sorter.sort(rows, List.of(), plan.window().order().subList(0, 1)).rows();
        for (int from = 0; from < order.length; ) {
            int to = Math.min(from + STEP_ROWS, order.length);
            long last = times[order[to - 1]];
            while (to < order.length && times[order[to]] == last) {
                to++;
            }
            evaluateRows(
                    rows.gather(Arrays.copyOfRange(order, from, to)),
                    to == order.length ? closed : Math.min(last, closed));
            from = to;
        }
    }

    private void evaluateRows(Block rows, long closed) {
        List<SortKey> keys = plan.window().partition();
        KeyTable table = new KeyTable(keys);
        int[] partitionOfRow = table.idsOf(rows);
        freshRows += rows.rows();
        evaluate(
                PartitionKey.of(table.keys(), SortKey.renumber(keys, 0)),
                rows,
                partitionOfRow,
                closed);
    }

    private void evaluate(PartitionKey[] keys, Block rows, int[] partitionOfRow, long closed) {
        Buckets byPartition = Buckets.of(partitionOfRow, keys.length);
        for (int first = 0; first < keys.length; ) {
            List<Held> held = new ArrayList<>();
            long heldRows = 0;
            long heldBytes = 0;
            while (first + held.size() < keys.length
                    && heldRows < BATCH_ROWS
                    && heldBytes < BATCH_BYTES) {
                Held next =
                        Objects.requireNonNullElse(
                                state.get(keys[first + held.size()]), Held.NOTHING);
                held.add(next);
                heldRows += next.rows();
                heldBytes += next.bytes();
            }
            Batch batch = new Batch(held, rows, partitionOfRow, closed);
            if (held.size() < keys.length) {
                int[] picks =
                        Arrays.copyOfRange(
                                byPartition.rows(),
                                byPartition.start(first),
                                byPartition.end(first + held.size() - 1));
                int[] numbers = Ints.pick(partitionOfRow, picks);
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] -= first;
                }
                batch = new Batch(held, rows.gather(picks), numbers, closed);
            }
            List<Held> next = evaluator.evaluate(batch, out);
            for (int i = 0; i < held.size(); i++) {
                store(keys[first + i], held.get(i), next.get(i));
            }
            first += held.size();
        }
    }

    private void store(PartitionKey key, Held before, Held after) {
        if (!before.isEmpty() || !after.isEmpty()) {
            state.put(key, after.isEmpty() ? null : after);
        }
        keptRows += after.rows();
        if (before.wakeTime() != after.wakeTime()) {
            if (before.wakeTime() != Held.NO_WAKE) {
                state.cancelTimer(key, before.wakeTime());
            }
            if (after.wakeTime() != Held.NO_WAKE) {
                state.setTimer(key, after.wakeTime());
            }
        }
        if (before.waitingSince() != after.waitingSince()) {
            countWaiting(before, -1);
            countWaiting(after, 1);
        }
    }

    private void countWaiting(Held held, int change) {
        if (waiting != null && held.waitingRows() > 0) {
            waiting.merge(
                    held.waitingSince(),
                    change,
                    (count, more) -> count + more == 0 ? null : count + more);
        }
    }
}
