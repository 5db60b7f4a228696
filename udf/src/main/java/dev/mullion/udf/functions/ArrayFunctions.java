package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Elements;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays. Positions count from 1, and a NULL element equals another. */
public final class ArrayFunctions {
    private ArrayFunctions() {}

    @TakesNull
    public static @Nullable Boolean arrayContains(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null ? null : indexOf(array, value) >= 0;
    }

    @TakesNull
    public static @Nullable Long arrayPosition(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null ? null : indexOf(array, value) + 1L;
    }

    @TakesNull
    public static @Nullable Long countequal(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null
                ? null
                : array.stream().filter(each -> Elements.compare(each, value) == 0).count();
    }

    /** As in SQL's IN, NULL if nothing is shared but one of the elements is NULL. */
    public static @Nullable Boolean arraysOverlap(
            List<@Nullable Object> left, List<@Nullable Object> right) {
        Set<@Nullable Object> known = set(right);
        if (left.stream().anyMatch(each -> each != null && known.contains(each))) {
            return true;
        }
        return (left.contains(null) || right.contains(null)) ? null : false;
    }

    public static @Nullable Object arrayMin(List<@Nullable Object> array) {
        return array.stream().filter(Objects::nonNull).min(Elements::compare).orElse(null);
    }

    public static @Nullable Object arrayMax(List<@Nullable Object> array) {
        return array.stream().filter(Objects::nonNull).max(Elements::compare).orElse(null);
    }

    public static Slice arrayJoin(List<@Nullable Slice> array, Slice separator) {
        return StringFunctions.join(array, separator);
    }

    public static Slice arrayJoin(List<@Nullable Slice> array, Slice separator, Slice forNull) {
        return arrayJoin(
                array.stream().map(each -> each == null ? forNull : each).toList(), separator);
    }

    public static List<@Nullable Object> arraySort(List<@Nullable Object> array) {
        return array.stream().sorted(Elements::compare).toList();
    }

    public static List<@Nullable Object> arrayReverseSort(List<@Nullable Object> array) {
        return arrayReverse(arraySort(array));
    }

    public static List<@Nullable Object> arrayReverse(List<@Nullable Object> array) {
        List<@Nullable Object> reversed = new ArrayList<>(array);
        Collections.reverse(reversed);
        return reversed;
    }

    public static List<@Nullable Object> arrayDistinct(List<@Nullable Object> array) {
        return arrayExcept(array, List.of());
    }

    /** Drops each element that equals the one before it. */
    public static List<@Nullable Object> arrayCompact(List<@Nullable Object> array) {
        List<@Nullable Object> kept = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            if (i == 0 || Elements.compare(array.get(i - 1), array.get(i)) != 0) {
                kept.add(array.get(i));
            }
        }
        return kept;
    }

    @TakesNull
    public static @Nullable List<@Nullable Object> arrayRemove(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null
                ? null
                : array.stream().filter(each -> Elements.compare(each, value) != 0).toList();
    }

    public static List<@Nullable Object> arraySlice(List<@Nullable Object> array, long position) {
        return arraySlice(array, position, Long.MAX_VALUE);
    }

    public static List<@Nullable Object> arraySlice(
            List<@Nullable Object> array, long position, long length) {
        long start = position < 0 ? array.size() + position : position - 1;
        return start < 0 || start >= array.size() || length <= 0
                ? List.of()
                : array.subList(
                        (int) start, (int) (start + Math.min(length, array.size() - start)));
    }

    public static List<@Nullable Object> arrayPopfront(List<@Nullable Object> array) {
        return arraySlice(array, 2);
    }

    public static List<@Nullable Object> arrayPopback(List<@Nullable Object> array) {
        return arraySlice(array, 1, array.size() - 1L);
    }

    @TakesNull
    public static @Nullable List<@Nullable Object> arrayPushfront(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null ? null : arrayConcat(Collections.singletonList(value), array);
    }

    @TakesNull
    @Synonyms("array_append")
    public static @Nullable List<@Nullable Object> arrayPushback(
            @Nullable List<@Nullable Object> array, @Nullable Object value) {
        return array == null ? null : arrayConcat(array, Collections.singletonList(value));
    }

    @SafeVarargs
    public static List<@Nullable Object> arrayConcat(List<@Nullable Object>... arrays) {
        List<@Nullable Object> all = new ArrayList<>();
        for (List<@Nullable Object> array : arrays) {
            all.addAll(array);
        }
        return all;
    }

    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static List<@Nullable Object> arrayUnion(List<@Nullable Object>... arrays) {
        return arrayDistinct(arrayConcat(arrays));
    }

    @SafeVarargs
    public static List<@Nullable Object> arrayIntersect(List<@Nullable Object>... arrays) {
        List<@Nullable Object> shared = arrayDistinct(arrays[0]);
        for (int i = 1; i < arrays.length; i++) {
            shared.retainAll(set(arrays[i]));
        }
        return shared;
    }

    public static List<@Nullable Object> arrayExcept(
            List<@Nullable Object> array, List<@Nullable Object> removed) {
        Set<@Nullable Object> seen = set(removed);
        List<@Nullable Object> kept = new ArrayList<>();
        for (Object each : array) {
            if (seen.add(each)) {
                kept.add(each);
            }
        }
        return kept;
    }

    @TakesNull
    public static @Nullable List<@Nullable Object> arrayRepeat(
            @Nullable Object value, @Nullable Long times) {
        return times == null ? null : Collections.nCopies(Elements.checkedSize(times), value);
    }

    @TakesNull
    public static @Nullable List<@Nullable Object> arrayWithConstant(
            @Nullable Long times, @Nullable Object value) {
        return arrayRepeat(value, times);
    }

    public static long[] arrayEnumerate(List<@Nullable Object> array) {
        return LongStream.rangeClosed(1, array.size()).toArray();
    }

    @Synonyms("sequence")
    public static long @Nullable [] arrayRange(long end) {
        return arrayRange(0, end);
    }

    public static long @Nullable [] arrayRange(long start, long end) {
        return arrayRange(start, end, 1);
    }

    public static long @Nullable [] arrayRange(long start, long end, long step) {
        if (start < 0 || end < 0 || step <= 0) {
            return null;
        }
        int size = Elements.checkedSize(Math.floorDiv(end - start - 1, step) + 1);
        return LongStream.range(0, size).map(i -> start + i * step).toArray();
    }

    private static int indexOf(List<@Nullable Object> array, @Nullable Object value) {
        for (int i = 0; i < array.size(); i++) {
            if (Elements.compare(array.get(i), value) == 0) {
                return i;
            }
        }
        return -1;
    }

    private static Set<@Nullable Object> set(List<@Nullable Object> array) {
        Set<@Nullable Object> set = new TreeSet<>(Elements::compare);
        set.addAll(array);
        return set;
    }
}
