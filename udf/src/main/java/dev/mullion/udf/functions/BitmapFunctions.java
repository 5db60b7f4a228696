package dev.mullion.udf.functions;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.BitmapData;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Set operations on bitmaps. A member from 2^63 up goes in and comes out as a negative BIGINT. */
public final class BitmapFunctions {
    private BitmapFunctions() {}

    @TakesNull
    public static long bitmapCount(@Nullable BitmapData bitmap) {
        return bitmap == null ? 0 : bitmap.cardinality();
    }

    public static @Nullable Long bitmapMin(Bitmap64 bitmap) {
        return bitmap.isEmpty() ? null : bitmap.first();
    }

    public static @Nullable Long bitmapMax(Bitmap64 bitmap) {
        return bitmap.isEmpty() ? null : bitmap.last();
    }

    public static boolean bitmapContains(BitmapData bitmap, long member) {
        return bitmap.contains(member);
    }

    public static @Nullable Boolean bitmapContains(BitmapData bitmap, Slice digits) {
        Long member = member(digits);
        return member == null ? null : bitmap.contains(member);
    }

    public static boolean bitmapHasAny(Bitmap64 left, Bitmap64 right) {
        return left.intersects(right);
    }

    public static boolean bitmapHasAll(Bitmap64 whole, Bitmap64 part) {
        return whole.andCardinality(part) == part.cardinality();
    }

    @TakesNull
    public static @Nullable Bitmap64 bitmapOr(@Nullable Bitmap64... bitmaps) {
        Bitmap64 union = null;
        for (Bitmap64 bitmap : bitmaps) {
            if (bitmap != null) {
                union = union == null ? bitmap : union.or(bitmap);
            }
        }
        return union;
    }

    public static @Nullable Bitmap64 bitmapAnd(Bitmap64... bitmaps) {
        return fold(bitmaps, Bitmap64::and);
    }

    public static @Nullable Bitmap64 bitmapXor(Bitmap64... bitmaps) {
        return fold(bitmaps, Bitmap64::xor);
    }

    @Synonyms({"bitmap_andnot", "bitmap_not"})
    public static Bitmap64 bitmapAndNot(Bitmap64 kept, Bitmap64 removed) {
        return kept.andNot(removed);
    }

    @TakesNull
    public static long bitmapOrCount(@Nullable Bitmap64... bitmaps) {
        return count(bitmapOr(bitmaps));
    }

    @TakesNull
    public static long bitmapAndCount(@Nullable Bitmap64... bitmaps) {
        return bitmaps.length == 2 && bitmaps[0] != null && bitmaps[1] != null
                ? bitmaps[0].andCardinality(bitmaps[1])
                : count(fold(bitmaps, Bitmap64::and));
    }

    @TakesNull
    public static long bitmapXorCount(@Nullable Bitmap64... bitmaps) {
        return count(fold(bitmaps, Bitmap64::xor));
    }

    @TakesNull
    @Synonyms("bitmap_andnot_count")
    public static long bitmapAndNotCount(@Nullable Bitmap64 kept, @Nullable Bitmap64 removed) {
        return kept == null || removed == null
                ? 0
                : kept.cardinality() - kept.andCardinality(removed);
    }

    public static Bitmap64 bitmapRemove(Bitmap64 bitmap, long member) {
        return bitmap.andNot(Bitmap64.of(member));
    }

    public static @Nullable Bitmap64 bitmapRemove(Bitmap64 bitmap, Slice digits) {
        Long member = member(digits);
        return member == null ? null : bitmapRemove(bitmap, member);
    }

    public static @Nullable Bitmap64 bitmapSubsetInRange(Bitmap64 bitmap, long from, long before) {
        return from < 0 || from >= before ? null : bitmap.between(from, before - 1);
    }

    public static @Nullable Bitmap64 bitmapSubsetLimit(Bitmap64 bitmap, long from, long count) {
        return from < 0 || count < 0 ? null : bitmap.between(from, -1).slice(0, count);
    }

    /** Positions count from 0, or from the end if negative. */
    public static @Nullable Bitmap64 subBitmap(Bitmap64 bitmap, long position, long count) {
        long rank = position < 0 ? bitmap.cardinality() + position : position;
        return count <= 0 || rank < 0 || rank >= bitmap.cardinality()
                ? null
                : bitmap.slice(rank, count);
    }

    private static @Nullable Bitmap64 fold(
            @Nullable Bitmap64[] bitmaps, BinaryOperator<Bitmap64> operation) {
        Bitmap64 result = bitmaps[0];
        for (int i = 1; i < bitmaps.length && result != null; i++) {
            result = bitmaps[i] == null ? null : operation.apply(result, bitmaps[i]);
        }
        return result;
    }

    /** A member that is too large for a BIGINT comes as text. */
    private static @Nullable Long member(Slice digits) {
        OptionalLong unsigned = BitmapConversions.member(digits);
        return unsigned.isPresent()
                ? Long.valueOf(unsigned.getAsLong())
                : Conversions.textToInteger(digits, Long.SIZE);
    }

    private static long count(@Nullable Bitmap64 bitmap) {
        return bitmap == null ? 0 : bitmap.cardinality();
    }
}
