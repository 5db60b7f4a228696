package dev.mullion.columnar.bitmap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects a union. Single members and whole sets wait until they outweigh what has been united so
 * far, and are then sorted and united in one go, so a member costs the same however large the set.
 * A set that is tiny, or as scattered as hashes are, stays one array.
 */
public final class BitmapBuilder implements GrowingUnion<BitmapBuilder> {
    private static final long[] NO_MEMBERS = {};
    private static final int OWN_BYTES = 64;
    private static final int BYTES_PER_SET = 80;
    private static final int MIN_SORTED_BATCH = 32;
    private static final int MIN_UNITED_BATCH = 2048;
    private static final int MAX_BATCH = 1 << 22;
    private static final int MIN_WAITING_BYTES = 2048;

    private long[] loose = NO_MEMBERS;
    private int looseCount;
    private Containers united = Containers.NONE;

    /** Null while nothing waits, as nothing does before something is united. */
    private @Nullable List<Containers> waiting;

    private long waitingBytes;

    public void add(long member) {
        if (looseCount == loose.length) {
            makeRoom();
        }
        loose[looseCount++] = member;
    }

    public void addAll(Bitmap64 set) {
        addAll(set.members());
    }

    @Override
    public void addAll(BitmapBuilder other) {
        if (other.staysLoose()) {
            for (int i = 0; i < other.looseCount; i++) {
                add(other.loose[i]);
            }
        } else {
            addAll(other.build());
        }
    }

    @Override
    public void addEncoded(byte[] data, int start, int length) {
        if (length == 1 + Integer.BYTES && data[start] == BitmapBytes.SINGLE_32) {
            add(Integer.toUnsignedLong((int) CheckedBytes.INT.get(data, start + 1)));
            return;
        }
        CheckedBytes in = new CheckedBytes(BitmapBytes.TYPE, data, start, length);
        Containers.Appender set = new Containers.Appender();
        BitmapBytes.walk(
                in,
                this::add,
                (group, high) -> {
                    if (group.isScattered()) {
                        group.list(this::add, high);
                    } else {
                        group.decodeInto(set, high);
                    }
                });
        in.expectEnd();
        addAll(set.build());
    }

    /** The union so far. More may be added afterwards. */
    public Bitmap64 build() {
        unite();
        return new Bitmap64(united);
    }

    @Override
    public byte[] toBytes() {
        return staysLoose() ? BitmapBytes.encode(loose, looseCount) : build().toBytes();
    }

    @Override
    public long cardinality() {
        return staysLoose() ? looseCount : build().cardinality();
    }

    @Override
    public long byteSize() {
        return OWN_BYTES + (long) Long.BYTES * loose.length + united.byteSize() + waitingBytes;
    }

    /**
     * Whether all members are loose, and better kept so. If so, they are now sorted and distinct.
     */
    private boolean staysLoose() {
        if (united.size() > 0) {
            return false;
        }
        sortLoose();
        return Containers.areScattered(looseCount, Containers.neededFor(loose, looseCount));
    }

    private void addAll(Containers set) {
        if (Containers.areScattered(set.cardinality(), set.size())) {
            set.forEach(this::add);
        } else if (united.size() == 0) {
            united = set;
        } else {
            waiting = waiting == null ? new ArrayList<>() : waiting;
            waiting.add(set);
            waitingBytes += BYTES_PER_SET + set.byteSize();
            if (waitingBytes > MIN_WAITING_BYTES + 3 * united.byteSize()) {
                unite();
            }
        }
    }

    private void makeRoom() {
        if (looseCount >= MIN_UNITED_BATCH && !staysLoose()) {
            long[] reused = loose;
            unite();
            long wanted = Math.min(MAX_BATCH, united.byteSize() / Integer.BYTES);
            loose = wanted > reused.length ? new long[(int) wanted] : reused;
            return;
        }
        if (looseCount >= MIN_SORTED_BATCH) {
            sortLoose();
        }
        if (2L * looseCount >= loose.length) {
            Containers.checkSize(2L * Long.BYTES * loose.length);
            loose = Arrays.copyOf(loose, Math.max(2, Math.multiplyExact(2, loose.length)));
        }
    }

    private void unite() {
        if (looseCount == 0 && waiting == null) {
            return;
        }
        List<Containers> sets = waiting == null ? new ArrayList<>(2) : waiting;
        if (united.size() > 0) {
            sets.add(united);
        }
        if (looseCount > 0) {
            sortLoose();
            sets.add(Containers.ofSorted(loose, looseCount));
        }
        united = Union.of(sets);
        loose = NO_MEMBERS;
        looseCount = 0;
        waiting = null;
        waitingBytes = 0;
    }

    private void sortLoose() {
        looseCount = UnsignedSort.distinct(loose, looseCount);
    }
}
