package dev.mullion.columnar.bitmap;

import dev.mullion.columnar.UserError;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;
import java.util.function.BinaryOperator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.PeekableCharIterator;

/**
 * A decoded set: for each upper 48 bits that occur, a Roaring container of the lower 16. No
 * container is empty or ever changed, so sets share them freely.
 */
final class Containers {
    static final Containers NONE = new Appender().build();

    private static final int BYTES_PER_CONTAINER = 56;

    /** A set is copied as it grows, and several workers may each hold one. */
    private static final long MAX_BYTES = Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 4);

    private static final int TINY = 64;

    private final long[] keys;
    private final Container[] containers;
    private final long cardinality;
    private final long byteSize;

    private Containers(long[] keys, Container[] containers, long cardinality, long byteSize) {
        this.keys = keys;
        this.containers = containers;
        this.cardinality = cardinality;
        this.byteSize = byteSize;
    }

    static void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new UserError(
                    "A bitmap would take more than %d MB. Use dense ids and not hashes, use count(DISTINCT) or an HLL, or raise MULLION_MEMORY."
                            .formatted(MAX_BYTES >> 20));
        }
    }

    /** Takes containers in ascending order of their keys. */
    static final class Appender {
        private long[] keys = {};
        private Container[] containers = {};
        private int size;
        private long cardinality;
        private long byteSize;

        boolean accepts(long key) {
            return size == 0 || key > keys[size - 1];
        }

        void append(long key, Container container) {
            if (container.isEmpty()) {
                return;
            }
            if (size == keys.length) {
                keys = Arrays.copyOf(keys, 2 * size + 1);
                containers = Arrays.copyOf(containers, keys.length);
            }
            keys[size] = key;
            containers[size++] = container;
            cardinality += container.getCardinality();
            byteSize += BYTES_PER_CONTAINER + container.getArraySizeInBytes();
            checkSize(byteSize);
        }

        Containers build() {
            return new Containers(
                    Arrays.copyOf(keys, size),
                    Arrays.copyOf(containers, size),
                    cardinality,
                    byteSize);
        }
    }

    /** Whether so many members are cheaper in one array of longs than in so many containers. */
    static boolean areScattered(long members, int containers) {
        return members <= TINY || members <= (long) BYTES_PER_CONTAINER / Long.BYTES * containers;
    }

    /** How many containers the first {@code count} members, which are in order, would fill. */
    static int neededFor(long[] members, int count) {
        int containers = Math.min(1, count);
        for (int i = 1; i < count; i++) {
            containers += members[i] >>> 16 == members[i - 1] >>> 16 ? 0 : 1;
        }
        return containers;
    }

    /** The first {@code count} members, which are distinct and in unsigned order. */
    static Containers ofSorted(long[] members, int count) {
        Appender set = new Appender();
        for (int from = 0, to = 0; from < count; from = to) {
            long key = members[from] >>> 16;
            while (to < count && members[to] >>> 16 == key) {
                to++;
            }
            char[] lows = new char[to - from];
            for (int i = 0; i < lows.length; i++) {
                lows[i] = (char) members[from + i];
            }
            Container array = new ArrayContainer(lows);
            set.append(
                    key,
                    lows.length > EncodedRoaring.MAX_ARRAY_MEMBERS
                            ? array.toBitmapContainer()
                            : array);
        }
        return set.build();
    }

    /** Applies an operation where both sets have a key, and keeps or drops the other keys. */
    Containers combine(
            Containers other, BinaryOperator<Container> both, boolean keepOwn, boolean keepOthers) {
        Appender result = new Appender();
        for (int own = 0, others = 0; own < size() || others < other.size(); ) {
            long ownKey = own < size() ? keys[own] : Long.MAX_VALUE;
            long othersKey = others < other.size() ? other.keys[others] : Long.MAX_VALUE;
            if (ownKey == othersKey) {
                result.append(ownKey, both.apply(containers[own], other.containers[others]));
            } else if (ownKey < othersKey && keepOwn) {
                result.append(ownKey, containers[own]);
            } else if (othersKey < ownKey && keepOthers) {
                result.append(othersKey, other.containers[others]);
            }
            own += ownKey <= othersKey ? 1 : 0;
            others += othersKey <= ownKey ? 1 : 0;
        }
        return result.build();
    }

    long andCardinality(Containers other) {
        if (other.size() < size()) {
            return other.andCardinality(this);
        }
        long shared = 0;
        for (int index = 0; index < size(); index++) {
            int match = Arrays.binarySearch(other.keys, keys[index]);
            shared += match < 0 ? 0 : containers[index].andCardinality(other.containers[match]);
        }
        return shared;
    }

    int size() {
        return keys.length;
    }

    long key(int index) {
        return keys[index];
    }

    Container container(int index) {
        return containers[index];
    }

    long cardinality() {
        return cardinality;
    }

    long byteSize() {
        return byteSize;
    }

    boolean contains(long member) {
        int index = Arrays.binarySearch(keys, member >>> 16);
        return index >= 0 && containers[index].contains((char) member);
    }

    long select(long rank) {
        long left = rank;
        for (int index = 0; index < size() && left >= 0; index++) {
            if (left < containers[index].getCardinality()) {
                return keys[index] << 16 | containers[index].select((int) left);
            }
            left -= containers[index].getCardinality();
        }
        throw new NoSuchElementException("rank " + rank + " of " + cardinality);
    }

    /** The members from {@code first} to {@code last}, both included. */
    Containers between(long first, long last) {
        Appender range = new Appender();
        for (int index = firstAtLeast(keys, 0, first >>> 16);
                index < size() && keys[index] <= last >>> 16;
                index++) {
            int from = keys[index] == first >>> 16 ? (char) first : 0;
            int to = keys[index] == last >>> 16 ? (char) last + 1 : 1 << 16;
            if (from < to) {
                range.append(keys[index], containers[index].and(Container.rangeOfOnes(from, to)));
            }
        }
        return range.build();
    }

    void forEach(LongConsumer action) {
        for (int index = 0; index < size(); index++) {
            long high = keys[index] << 16;
            containers[index].forEach((char) 0, (int low) -> action.accept(high + low));
        }
    }

    PrimitiveIterator.OfLong iterator() {
        return new PrimitiveIterator.OfLong() {
            private int next;
            private @Nullable PeekableCharIterator lows;

            @Override
            public boolean hasNext() {
                return next < keys.length || (lows != null && lows.hasNext());
            }

            @Override
            public long nextLong() {
                if (lows == null || !lows.hasNext()) {
                    if (next == keys.length) {
                        throw new NoSuchElementException();
                    }
                    lows = containers[next++].getCharIterator();
                }
                return keys[next - 1] << 16 | lows.next();
            }
        };
    }

    static int firstAtLeast(long[] ascending, int from, long value) {
        int low = from;
        for (int high = ascending.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (ascending[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
