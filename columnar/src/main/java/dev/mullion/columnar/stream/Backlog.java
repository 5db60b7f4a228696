package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.Buckets;
import dev.mullion.columnar.sort.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The rows that have arrived and are not yet evaluated. Only their index is on the heap. */
final class Backlog {
    /** Bins are taken together until they fill about the processor's cache. */
    private static final int GROUP_BYTES = 1 << 20;

    /** Many small pieces let a backlog far larger than memory be merged in time order. */
    private static final int PIECES_IN_SLICE = 256;

    private static final int MAX_ORDERED_SLICE_BYTES = 16 << 20;

    private record Entry(long first, long id) {}

    /** Takes rows. For their partitions, no row up to the time {@code closed} will follow. */
    interface Taker {
        void take(Block rows, long closed);
    }

    private final StreamPlan plan;
    private final StreamState state;
    private final long sliceBytes;
    private final BlockCodec codec = new BlockCodec();
    private final BlockSorter sorter = new BlockSorter();
    private final List<PriorityQueue<Entry>> bins = new ArrayList<>();
    private long nextId;

    Backlog(StreamPlan plan, StreamState state) {
        this.plan = plan;
        this.state = state;
        long share = plan.maxPartitionBytes() / 4;
        sliceBytes =
                plan.mode() == StreamPlan.Mode.CHANGELOG
                        ? share
                        : Math.min(share, MAX_ORDERED_SLICE_BYTES);
        for (int bin = 0; bin < Bundle.BINS; bin++) {
            bins.add(
                    new PriorityQueue<>(
                            Comparator.comparingLong(Entry::first).thenComparingLong(Entry::id)));
        }
        state.forEachBundle(this::index);
    }

    void add(Bundle bundle) {
        state.addBundle(nextId, bundle);
        index(nextId, bundle);
    }

    /** Hands over all rows up to a time. Each bin's come in order of time, a slice at a time. */
    void drain(long closed, Taker taker) {
        List<byte[]> group = new ArrayList<>();
        long groupBytes = 0;
        for (int bin = 0; bin < Bundle.BINS; bin++) {
            while (isDue(bin, closed)) {
                List<byte[]> slice = new ArrayList<>();
                long bytes = takeSlice(bin, closed, slice);
                if (isDue(bin, closed)) {
                    hand(slice, bins.get(bin).element().first() - 1, taker);

                } else {
                    group.addAll(slice);
                    groupBytes += bytes;
                    break;
                }
            }
            if (groupBytes >= GROUP_BYTES || (bin == Bundle.BINS - 1 && !group.isEmpty())) {
                hand(group, closed, taker);
                group.clear();
                groupBytes = 0;
            }
        }
    }

    private boolean isDue(int bin, long closed) {
        Entry next = bins.get(bin).peek();
        return next != null && next.first() <= closed;
    }

    /**
     * Bundles that begin at the same time go together, so that each slice closes some rows. If they
     * overfill it, only their rows of that time stay.
     */
    private long takeSlice(int bin, long closed, List<byte[]> slice) {
        PriorityQueue<Entry> entries = bins.get(bin);
        long first = entries.element().first();
        long bytes = 0;
        int tiedBundles = 0;
        long tiedRows = 0;
        long tiedBytes = 0;
        while (isDue(bin, closed) && (bytes < sliceBytes || entries.element().first() == first)) {
            if (plan.mode() == StreamPlan.Mode.EVENT_TIME && bytes - tiedBytes > sliceBytes) {
                List<byte[]> mixed = slice.subList(tiedBundles, slice.size());
                Block rows = upTo(first, codec.decode(mixed));
                mixed.clear();
                Bundle tied = Bundle.of(plan, bin, rows, 0, rows.rows(), codec);
                slice.add(tied.bytes());
                tiedBundles++;
                tiedRows += tied.rows();
                tiedBytes += tied.weight();
                bytes = tiedBytes;
                plan.checkSize(tiedRows, tiedBytes);
            }
            Bundle bundle = state.takeBundle(bin, entries.remove().id());
            slice.add(bundle.bytes());
            bytes += bundle.weight();
        }
        return bytes;
    }

    private void hand(List<byte[]> bundles, long closed, Taker taker) {
        Block rows = codec.decode(bundles);
        taker.take(plan.mode() == StreamPlan.Mode.EVENT_TIME ? upTo(closed, rows) : rows, closed);
    }

    /** The rows up to an event time. The later ones are put back. */
    private Block upTo(long time, Block rows) {
        long[] times = ((LongColumn) rows.column(plan.timeColumn())).values();
        int[] later = Ints.where(times.length, row -> times[row] > time);
        if (later.length == 0) {
            return rows;
        }
        putBack(rows.gather(later));
        return rows.gather(Ints.where(times.length, row -> times[row] <= time));
    }

    /** In order of time, so that a piece is not read again until its first row is due. */
    private void putBack(Block rows) {
        List<SortKey> time = plan.window().order().subList(0, 1);
        Block sorted = rows.gather(sorter.sort(rows, List.of(), time).rows());
        Buckets byBin = Buckets.of(Bundle.binsOf(sorted, plan.window().partition()), Bundle.BINS);
        Block dealt = sorted.gather(byBin.rows());
        long pieceRows = sliceBytes / PIECES_IN_SLICE * rows.rows() / rows.byteSize();
        int piece = (int) Math.max(1, pieceRows);
        for (int bin = 0; bin < Bundle.BINS; bin++) {
            for (int from = byBin.start(bin); from < byBin.end(bin); from += piece) {
                add(
                        Bundle.of(
                                plan,
                                bin,
                                dealt,
                                from,
                                Math.min(from + piece, byBin.end(bin)),
                                codec));
            }
        }
    }

    private void index(long id, Bundle bundle) {
        bins.get(bundle.bin()).add(new Entry(bundle.first(), id));
        nextId = Math.max(nextId, id + 1);
    }
}
