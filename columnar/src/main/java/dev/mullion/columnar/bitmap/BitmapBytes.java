package dev.mullion.columnar.bitmap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RunContainer;

/** Doris's bytes for a bitmap: a type code, then loose members or 32-bit Roaring bitmaps. */
final class BitmapBytes {
    static final String TYPE = "BITMAP";
    static final int EMPTY = 0;
    static final int SINGLE_32 = 1;
    static final int ROARING_32 = 2;
    private static final int SINGLE_64 = 3;
    private static final int ROARING_64 = 4;
    private static final int SHORT_LIST = 5;
    private static final int LIST = 10;

    private BitmapBytes() {}

    /**
     * Goes through one value.
     *
     * @param groups gets each Roaring bitmap and its upper 32 bits, and must move the wire past it
     */
    static void walk(
            CheckedBytes in, LongConsumer members, ObjLongConsumer<EncodedRoaring> groups) {
        int code = in.u8();
        switch (code) {
            case EMPTY -> {}
            case SINGLE_32 -> members.accept(in.u32());
            case SINGLE_64 -> members.accept(in.u64());
            case SHORT_LIST, LIST -> {
                for (long left = code == LIST ? in.u32() : in.u8(); left > 0; left--) {
                    members.accept(in.u64());
                }
            }
            case ROARING_32 -> groups.accept(new EncodedRoaring(in), 0);
            case ROARING_64 -> {
                for (long left = varint(in); left > 0; left--) {
                    long high = in.u32();
                    groups.accept(new EncodedRoaring(in), high);
                }
            }
            default -> throw in.damaged("their type code " + code + " is not 0 to 5 or 10");
        }
    }

    static byte[] single(long member) {
        boolean narrow = member >>> Integer.SIZE == 0;
        byte[] bytes = new byte[1 + (narrow ? Integer.BYTES : Long.BYTES)];
        if (narrow) {
            bytes[0] = SINGLE_32;
            CheckedBytes.INT.set(bytes, 1, (int) member);
        } else {
            bytes[0] = SINGLE_64;
            CheckedBytes.LONG.set(bytes, 1, member);
        }
        return bytes;
    }

    /** The same bytes as for a decoded set, from distinct members in order. */
    static byte[] encode(long[] members, int count) {
        if (count <= 1) {
            return count == 0 ? new byte[] {EMPTY} : single(members[0]);
        }
        boolean onlyArrays = members[count - 1] >>> Integer.SIZE == 0;
        // Runs pay only from three members on.
        for (int i = 2; i < count; i++) {
            onlyArrays &= members[i] != members[i - 2] + 2;
        }
        for (int i = EncodedRoaring.MAX_ARRAY_MEMBERS; i < count; i++) {
            onlyArrays &= members[i] >>> 16 != members[i - EncodedRoaring.MAX_ARRAY_MEMBERS] >>> 16;
        }
        if (!onlyArrays) {
            return encode(Containers.ofSorted(members, count));
        }
        byte[] bytes = EncodedRoaring.ofArrays(members, count, 1);
        bytes[0] = ROARING_32;
        return bytes;
    }

    /** Equal sets give equal bytes. */
    static byte[] encode(Containers set) {
        if (set.cardinality() <= 1) {
            return set.size() == 0 ? new byte[] {EMPTY} : single(set.select(0));
        }
        List<Group> groups = new ArrayList<>();
        for (int index = 0; index < set.size(); index++) {
            int high = (int) (set.key(index) >>> 16);
            if (index == 0 || high != groups.get(groups.size() - 1).high) {
                groups.add(new Group(high, new RoaringBitmap()));
            }
            groups.get(groups.size() - 1)
                    .lows
                    .append((char) set.key(index), smallest(set.container(index)));
        }
        boolean wide = groups.get(groups.size() - 1).high != 0;
        long size = 1L + (wide ? varintSize(groups.size()) + 4L * groups.size() : 0);
        for (Group group : groups) {
            size += group.lows.serializedSizeInBytes();
        }
        byte[] bytes = new byte[Math.toIntExact(size)];
        ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) (wide ? ROARING_64 : ROARING_32));
        for (int rest = wide ? groups.size() : 0; rest > 0; rest >>>= 7) {
            out.put((byte) (rest > 0x7F ? rest | 0x80 : rest));
        }
        for (Group group : groups) {
            if (wide) {
                out.putInt(group.high);
            }
            group.lows.serialize(out);
        }
        return bytes;
    }

    private record Group(int high, RoaringBitmap lows) {}

    /** Where two forms are as small, the library keeps whichever it was given. */
    private static Container smallest(Container container) {
        Container best = container.runOptimize();
        int members = best.getCardinality();
        if (!(best instanceof RunContainer)
                || best.getArraySizeInBytes() < EncodedRoaring.plainSize(members)) {
            return best;
        }
        Container plain = new ArrayContainer(members);
        for (char member : best) {
            plain = plain.add(member);
        }
        return plain;
    }

    private static int varintSize(int value) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(value) + 6) / 7;
    }

    private static long varint(CheckedBytes in) {
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            int next = in.u8();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw in.damaged("they claim too many groups");
    }
}
