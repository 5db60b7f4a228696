package dev.mullion.columnar.bitmap;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RunContainer;

/** Unites many sets, all the containers of a key at once, so that each member moves just once. */
final class Union {
    /** Below this many members, merging sorted arrays beats a pass through a bit set. */
    private static final int WORTH_A_BITSET = 192;

    /**
     * Taking this many bits from every word, needed or not, saves a branch that cannot be foreseen.
     */
    private static final int BITS_AT_ONCE = 4;

    /** All zeros between containers. */
    private long @Nullable [] words;

    private Union() {}

    static Containers of(List<Containers> sets) {
        if (sets.size() == 1) {
            return sets.get(0);
        }
        int total = sets.stream().mapToInt(Containers::size).sum();
        long[] keys = new long[total];
        int at = 0;
        for (Containers set : sets) {
            for (int index = 0; index < set.size(); index++) {
                keys[at++] = set.key(index);
            }
        }
        UnsignedSort.sort(keys, total);
        // Each container goes to the next free place among the copies of its key.
        Container[] byKey = new Container[total];
        int[] taken = new int[total];
        for (Containers set : sets) {
            for (int index = 0, first = 0; index < set.size(); index++) {
                first = Containers.firstAtLeast(keys, first, set.key(index));
                byKey[first + taken[first]++] = set.container(index);
            }
        }
        Union union = new Union();
        Containers.Appender united = new Containers.Appender();
        for (int first = 0; first < total; first += taken[first]) {
            united.append(keys[first], union.unite(byKey, first, first + taken[first]));
        }
        return united.build();
    }

    private Container unite(Container[] parts, int from, int to) {
        long work = 0;
        for (int i = from; i < to; i++) {
            work += parts[i] instanceof RunContainer ? 1 : parts[i].getCardinality();
        }
        if (to - from == 2 && parts[to - 1].getCardinality() == 1) {
            char only = parts[to - 1].select(0);
            return parts[from].contains(only) ? parts[from] : parts[from].clone().add(only);
        }
        if (to - from > 1 && work >= WORTH_A_BITSET) {
            return throughBitset(parts, from, to);
        }
        Container united = parts[from];
        for (int i = from + 1; i < to; i++) {
            united = united.or(parts[i]);
        }
        return united;
    }

    private Container throughBitset(Container[] parts, int from, int to) {
        long[] bits = words == null ? new long[EncodedRoaring.BITSET_WORDS] : words;
        Container lazy = new BitmapContainer(bits, -1);
        for (int i = from; i < to; i++) {
            lazy = lazy.lazyIOR(parts[i]);
        }
        int members = 0;
        for (long word : bits) {
            members += Long.bitCount(word);
        }
        if (members > EncodedRoaring.MAX_ARRAY_MEMBERS) {
            words = null;
            return new BitmapContainer(bits, members);
        }
        words = bits;
        return new ArrayContainer(members, drain(bits, members));
    }

    private static char[] drain(long[] bits, int members) {
        char[] lows = new char[members + BITS_AT_ONCE];
        int at = 0;
        for (int index = 0; index < bits.length; index++) {
            long word = bits[index];
            int end = at + Long.bitCount(word);
            do {
                for (int i = 0; i < BITS_AT_ONCE; i++) {
                    lows[at + i] = (char) (index * Long.SIZE + Long.numberOfTrailingZeros(word));
                    word &= word - 1;
                }
                at += BITS_AT_ONCE;
            } while (word != 0);
            at = end;
            bits[index] = 0;
        }
        return lows;
    }
}
