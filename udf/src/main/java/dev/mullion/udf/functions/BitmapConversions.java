package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.BitmapBuilder;
import dev.mullion.udf.kernel.Elements;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Makes bitmaps of other values, and other values of bitmaps. */
public final class BitmapConversions {
    private static final long MAX_TENTH = Long.divideUnsigned(-1, 10);
    private static final Slice COMMA = Slice.of(",");

    private BitmapConversions() {}

    public static Bitmap64 bitmapEmpty() {
        return Bitmap64.EMPTY;
    }

    @TakesNull
    public static Bitmap64 toBitmap(@Nullable Long value) {
        return value == null || value < 0 ? Bitmap64.EMPTY : Bitmap64.of(value);
    }

    @TakesNull
    public static Bitmap64 toBitmap(@Nullable Slice text) {
        OptionalLong member = text == null ? OptionalLong.empty() : member(text);
        return member.isPresent() ? Bitmap64.of(member.getAsLong()) : Bitmap64.EMPTY;
    }

    @TakesNull
    public static Bitmap64 toBitmap(@Nullable BigDecimal value) {
        return toBitmap(digits(value));
    }

    @TakesNull
    public static Bitmap64 toBitmap(@Nullable Double value) {
        return value == null || !Double.isFinite(value)
                ? Bitmap64.EMPTY
                : toBitmap(BigDecimal.valueOf(value));
    }

    @TakesNull
    public static Bitmap64 toBitmapWithCheck(@Nullable Double value) {
        return checked(toBitmap(value), value);
    }

    @TakesNull
    public static Bitmap64 toBitmapWithCheck(@Nullable Long value) {
        return checked(toBitmap(value), value);
    }

    @TakesNull
    public static Bitmap64 toBitmapWithCheck(@Nullable Slice text) {
        return checked(toBitmap(text), text);
    }

    @TakesNull
    public static Bitmap64 toBitmapWithCheck(@Nullable BigDecimal value) {
        return toBitmapWithCheck(digits(value));
    }

    @TakesNull
    public static Bitmap64 bitmapHash(@Nullable Slice text) {
        return text == null ? Bitmap64.EMPTY : Bitmap64.of(Murmur3.hash32(text));
    }

    @TakesNull
    public static Bitmap64 bitmapHash(byte @Nullable [] bytes) {
        return bitmapHash(bytes == null ? null : Slice.of(bytes));
    }

    @TakesNull
    public static Bitmap64 bitmapHash(@Nullable Long value) {
        return bitmapHash(digits(value));
    }

    @TakesNull
    public static Bitmap64 bitmapHash64(@Nullable Slice text) {
        return text == null ? Bitmap64.EMPTY : Bitmap64.of(Murmur3.hash64(text));
    }

    @TakesNull
    public static Bitmap64 bitmapHash64(byte @Nullable [] bytes) {
        return bitmapHash64(bytes == null ? null : Slice.of(bytes));
    }

    @TakesNull
    public static Bitmap64 bitmapHash64(@Nullable Long value) {
        return bitmapHash64(digits(value));
    }

    public static @Nullable Bitmap64 bitmapFromString(Slice list) {
        BitmapBuilder members = new BitmapBuilder();
        for (Slice item : list.split(COMMA)) {
            OptionalLong member = member(item);
            if (member.isEmpty() && item.length() > 0) {
                return null;
            }
            member.ifPresent(members::add);
        }
        return members.build();
    }

    public static @Nullable Bitmap64 bitmapFromArray(List<@Nullable Long> elements) {
        BitmapBuilder members = new BitmapBuilder();
        for (Long element : elements) {
            if (element == null || element < 0) {
                return null;
            }
            members.add(element);
        }
        return members.build();
    }

    public static @Nullable Bitmap64 bitmapFromBase64(String text) {
        byte[] bytes = Encodings.decodeBase64(text);
        return bytes == null || bytes.length == 0 ? null : Bitmap64.read(bytes);
    }

    public static String bitmapToBase64(Bitmap64 bitmap) {
        return Base64.getEncoder().encodeToString(bitmap.toBytes());
    }

    public static String bitmapToString(Bitmap64 bitmap) {
        StringJoiner text = new StringJoiner(",");
        for (long member : bitmapToArray(bitmap)) {
            text.add(Long.toUnsignedString(member));
        }
        return text.toString();
    }

    public static long[] bitmapToArray(Bitmap64 bitmap) {
        long[] members = new long[Elements.checkedSize(bitmap.cardinality())];
        PrimitiveIterator.OfLong next = bitmap.iterator();
        for (int i = 0; i < members.length; i++) {
            members[i] = next.nextLong();
        }
        return members;
    }

    private static Bitmap64 checked(Bitmap64 bitmap, @Nullable Object value) {
        if (value != null && bitmap.isEmpty()) {
            throw new UserError(
                    "A bitmap cannot hold '%s', only whole numbers from 0 to 18446744073709551615. to_bitmap() leaves such values out."
                            .formatted(value));
        }
        return bitmap;
    }

    private static @Nullable Slice digits(@Nullable Long value) {
        return value == null ? null : Slice.of(value.toString());
    }

    private static @Nullable Slice digits(@Nullable BigDecimal value) {
        return value == null ? null : Slice.of(value.stripTrailingZeros().toPlainString());
    }

    /** An unsigned 64-bit number, perhaps with a plus sign and with white space around it. */
    static OptionalLong member(Slice text) {
        byte[] data = text.data();
        int at = text.start();
        int end = text.end();
        while (at < end && Character.isWhitespace(data[at])) {
            at++;
        }
        while (at < end && Character.isWhitespace(data[end - 1])) {
            end--;
        }
        at += at < end && data[at] == '+' ? 1 : 0;
        long value = 0;
        for (int next = at; next < end; next++) {
            int digit = data[next] - '0';
            if (digit < 0 || digit > 9 || value < 0 || value > MAX_TENTH) {
                return OptionalLong.empty();
            }
            value = value * 10 + digit;
            if (Long.compareUnsigned(value, digit) < 0) {
                return OptionalLong.empty();
            }
        }
        return at < end ? OptionalLong.of(value) : OptionalLong.empty();
    }
}
