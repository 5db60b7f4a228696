package dev.mullion.columnar.bitmap;

import java.util.Arrays;
import java.util.function.LongConsumer;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RunContainer;

/**
 * One 32-bit bitmap in Roaring's portable format, read where it lies. The library's own reader
 * allocates what a header claims, and does not check the order that its algorithms rely on.
 */
final class EncodedRoaring {
    static final int MAX_ARRAY_MEMBERS = 4096;
    static final int BITSET_WORDS = 1024;
    private static final int COOKIE = 12346;
    private static final int COOKIE_WITH_RUNS = 12347;
    private static final int LEAST_WITH_OFFSETS = 4;
    private static final int ABSENT = -1;

    private final CheckedBytes in;
    private final int start;
    private final int containers;
    private final int runFlags;
    private final int keys;
    private final int offsets;
    private final int bodies;

    /** Reads the header, and leaves the wire at the first container. */
    EncodedRoaring(CheckedBytes in) {
        this.in = in;
        start = in.position();
        long cookie = in.u32();
        boolean hasRuns = (char) cookie == COOKIE_WITH_RUNS;
        in.check(hasRuns || cookie == COOKIE, "they hold no Roaring bitmap");
        long claimed = hasRuns ? (cookie >>> 16) + 1 : in.u32();
        in.check(claimed <= 1 << 16, "they claim too many containers");
        containers = (int) claimed;
        runFlags = hasRuns ? in.take((containers + 7) / 8) : ABSENT;
        keys = in.take(4L * containers);
        offsets = !hasRuns || containers >= LEAST_WITH_OFFSETS ? in.take(4L * containers) : ABSENT;
        bodies = in.position();
    }

    /** Moves the wire past the containers, and returns how many members they claim. */
    long skip() {
        long members = 0;
        for (int index = 0; index < containers; index++) {
            take(index);
            members += cardinality(index);
        }
        return members;
    }

    /** Moves the wire past the containers, and appends them below these upper 32 bits. */
    void decodeInto(Containers.Appender target, long high) {
        for (int index = 0; index < containers; index++) {
            long key = high << 16 | key(index);
            in.check(target.accepts(key), "their containers are out of order");
            int at = take(index);
            int members = cardinality(index);
            Container container =
                    isRun(index)
                            ? runs(at)
                            : members > MAX_ARRAY_MEMBERS ? bitset(at) : array(at, members);
            in.check(container.getCardinality() == members, "a container's size is wrong");
            target.append(key, container);
        }
    }

    /** Whether its containers are all arrays, and not worth making. */
    boolean isScattered() {
        long members = 0;
        int largest = 0;
        for (int index = 0; index < containers; index++) {
            members += cardinality(index);
            largest = Math.max(largest, cardinality(index));
        }
        return runFlags == ABSENT
                && largest <= MAX_ARRAY_MEMBERS
                && Containers.areScattered(members, containers);
    }

    /** Moves the wire past containers that are all arrays, and gives their members one by one. */
    void list(LongConsumer members, long high) {
        for (int index = 0; index < containers; index++) {
            long base = (high << 16 | key(index)) << 16;
            int at = take(index);
            for (int i = 0; i < cardinality(index); i++) {
                members.accept(base | in.u16(at + 2 * i));
            }
        }
    }

    /** Reads only the container that could hold the value. The bytes must be known to be sound. */
    boolean contains(int value) {
        int index = lastAtMost(keys, 4, containers, value >>> 16);
        if (index < 0 || key(index) != value >>> 16) {
            return false;
        }
        int low = value & 0xFFFF;
        int at = bodyOf(index);
        if (isRun(index)) {
            int run = lastAtMost(at + 2, 4, in.u16(at), low);
            return run >= 0 && low <= in.u16(at + 2 + 4 * run) + in.u16(at + 4 + 4 * run);
        }
        if (cardinality(index) > MAX_ARRAY_MEMBERS) {
            return (in.u8(at + low / 8) >> (low % 8) & 1) == 1;
        }
        int found = lastAtMost(at, 2, cardinality(index), low);
        return found >= 0 && in.u16(at + 2 * found) == low;
    }

    /** Writes ascending 32-bit members that are best kept in arrays, after {@code start} bytes. */
    static byte[] ofArrays(long[] members, int count, int start) {
        int containers = Containers.neededFor(members, count);
        int bodies = 8 + 8 * containers;
        byte[] bytes = new byte[start + bodies + 2 * count];
        CheckedBytes.INT.set(bytes, start, COOKIE);
        CheckedBytes.INT.set(bytes, start + 4, containers);
        for (int from = 0, to = 0, header = start + 8; from < count; from = to, header += 4) {
            for (; to < count && members[to] >>> 16 == members[from] >>> 16; to++) {
                CheckedBytes.CHAR.set(bytes, start + bodies + 2 * to, (char) members[to]);
            }
            CheckedBytes.INT.set(
                    bytes, header, (int) (members[from] >>> 16) | (to - from - 1) << 16);
            CheckedBytes.INT.set(bytes, header + 4 * containers, bodies + 2 * from);
        }
        return bytes;
    }

    private int bodyOf(int index) {
        if (offsets != ABSENT) {
            return start + (int) in.u32(offsets + 4 * index);
        }
        int at = bodies;
        for (int earlier = 0; earlier < index; earlier++) {
            at += isRun(earlier) ? 2 + 4 * in.u16(at) : plainSize(cardinality(earlier));
        }
        return at;
    }

    private int lastAtMost(int first, int stride, int count, int value) {
        int below = -1;
        for (int above = count; above - below > 1; ) {
            int middle = (below + above) >>> 1;
            if (in.u16(first + stride * middle) <= value) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return below;
    }

    private int key(int index) {
        return in.u16(keys + 4 * index);
    }

    private int cardinality(int index) {
        return in.u16(keys + 4 * index + 2) + 1;
    }

    private boolean isRun(int index) {
        return runFlags != ABSENT && (in.u8(runFlags + index / 8) >> (index % 8) & 1) == 1;
    }

    /** The bytes that so many members take as an array or a bit set. */
    static int plainSize(int members) {
        return Character.BYTES * Math.min(members, MAX_ARRAY_MEMBERS);
    }

    private int take(int index) {
        if (!isRun(index)) {
            return in.take(plainSize(cardinality(index)));
        }
        int at = in.take(2);
        in.take(4L * in.u16(at));
        return at;
    }

    private Container array(int at, int members) {
        char[] values = new char[members];
        int disorder = 0;
        for (int i = 0, previous = -1; i < members; i++) {
            int value = in.u16(at + 2 * i);
            disorder |= value - previous - 1;
            previous = value;
            values[i] = (char) value;
        }
        in.check(disorder >= 0, "their members are out of order");
        return new ArrayContainer(values);
    }

    private Container bitset(int at) {
        long[] words = new long[BITSET_WORDS];
        in.view(at, BITSET_WORDS * Long.BYTES).asLongBuffer().get(words);
        return new BitmapContainer(words, (int) Arrays.stream(words).map(Long::bitCount).sum());
    }

    private Container runs(int at) {
        int count = in.u16(at);
        char[] pairs = new char[2 * count];
        in.view(at + 2, 4 * count).asCharBuffer().get(pairs);
        for (int run = 0, leastStart = 0; run < count; run++) {
            int last = pairs[2 * run] + pairs[2 * run + 1];
            in.check(pairs[2 * run] >= leastStart && last <= 0xFFFF, "their runs overlap");
            leastStart = last + 2;
        }
        return new RunContainer(pairs, count);
    }
}
