package dev.mullion.columnar.bitmap;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.Container;

/**
 * An immutable set of unsigned 64-bit integers. It holds Doris's bytes, its decoded members or
 * both, and makes either from the other only when asked. {@link BitmapBuilder} collects one.
 */
public final class Bitmap64 {
    public static final Bitmap64 EMPTY = new Bitmap64(Containers.NONE);

    private volatile byte @Nullable [] bytes;
    private volatile @Nullable Containers members;

    Bitmap64(Containers members) {
        this.members = members;
    }

    private Bitmap64(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Bitmap64 of(long member) {
        return new Bitmap64(BitmapBytes.single(member));
    }

    public static Bitmap64 of(long... members) {
        BitmapBuilder builder = new BitmapBuilder();
        Arrays.stream(members).forEach(builder::add);
        return builder.build();
    }

    /** Checks every byte, so it suits bytes from outside. Damage is a user error. */
    public static Bitmap64 read(byte[] data, int start, int length) {
        BitmapBuilder builder = new BitmapBuilder();
        builder.addEncoded(data, start, length);
        return builder.build();
    }

    public static Bitmap64 read(byte[] data) {
        return read(data, 0, data.length);
    }

    /** Takes one value that {@link #write} wrote, without decoding it. */
    public static Bitmap64 read(DataInput in) throws IOException {
        return new Bitmap64(CheckedBytes.copy(BitmapBytes.TYPE, in, Bitmap64::count));
    }

    /** The size of a set that {@link #toBytes} encoded, from its headers alone. */
    public static long cardinality(byte[] data, int start, int length) {
        return count(new CheckedBytes(BitmapBytes.TYPE, data, start, length));
    }

    /** Searches a set that {@link #toBytes} encoded, without decoding it. */
    public static boolean contains(byte[] data, int start, int length, long member) {
        boolean[] found = {false};
        boolean oneGroup = data[start] == BitmapBytes.ROARING_32;
        BitmapBytes.walk(
                new CheckedBytes(BitmapBytes.TYPE, data, start, length),
                loose -> found[0] |= loose == member,
                (group, high) -> {
                    found[0] |= high == member >>> Integer.SIZE && group.contains((int) member);
                    if (!oneGroup) {
                        group.skip();
                    }
                });
        return found[0];
    }

    private static long count(CheckedBytes in) {
        long[] count = {0};
        BitmapBytes.walk(in, member -> count[0]++, (group, high) -> count[0] += group.skip());
        return count[0];
    }

    /**
     * Doris's bytes, equal for equal sets. The array is shared, so the caller must not change it.
     */
    public byte[] toBytes() {
        byte[] encoded = bytes;
        if (encoded == null) {
            encoded = BitmapBytes.encode(members());
            bytes = encoded;
        }
        return encoded;
    }

    public void write(DataOutput out) throws IOException {
        out.write(toBytes());
    }

    Containers members() {
        Containers decoded = members;
        if (decoded == null) {
            decoded = read(requireNonNull(bytes)).members();
            members = decoded;
        }
        return decoded;
    }

    public long cardinality() {
        Containers decoded = members;
        return decoded == null
                ? cardinality(toBytes(), 0, toBytes().length)
                : decoded.cardinality();
    }

    public boolean isEmpty() {
        return cardinality() == 0;
    }

    /** Roughly the heap that the decoded set takes. */
    public long byteSize() {
        return members().byteSize();
    }

    public boolean contains(long member) {
        return members().contains(member);
    }

    /** The member with this many smaller ones. There must be one. */
    public long select(long rank) {
        return members().select(rank);
    }

    public long first() {
        return select(0);
    }

    public long last() {
        return select(cardinality() - 1);
    }

    /** The members from {@code first} to {@code last}, both included and unsigned. */
    public Bitmap64 between(long first, long last) {
        return new Bitmap64(members().between(first, last));
    }

    /** At most {@code count} members, from the one with {@code rank} smaller ones on. */
    public Bitmap64 slice(long rank, long count) {
        long taken = Math.min(count, cardinality() - rank);
        return taken <= 0 ? EMPTY : between(select(rank), select(rank + taken - 1));
    }

    /** The members in unsigned order. */
    public PrimitiveIterator.OfLong iterator() {
        return members().iterator();
    }

    public void forEach(LongConsumer action) {
        members().forEach(action);
    }

    public Bitmap64 or(Bitmap64 other) {
        return new Bitmap64(members().combine(other.members(), Container::or, true, true));
    }

    public Bitmap64 xor(Bitmap64 other) {
        return new Bitmap64(members().combine(other.members(), Container::xor, true, true));
    }

    public Bitmap64 and(Bitmap64 other) {
        return new Bitmap64(members().combine(other.members(), Container::and, false, false));
    }

    public Bitmap64 andNot(Bitmap64 other) {
        return new Bitmap64(members().combine(other.members(), Container::andNot, true, false));
    }

    public long andCardinality(Bitmap64 other) {
        return members().andCardinality(other.members());
    }

    public boolean intersects(Bitmap64 other) {
        return andCardinality(other) > 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bitmap64 bitmap && Arrays.equals(toBytes(), bitmap.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    @Override
    public String toString() {
        return "BITMAP of " + cardinality();
    }
}
