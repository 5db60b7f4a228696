package dev.mullion.udf.rows;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.binary.BinaryFormat;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;

/** The bytes of a value where they lie, to be read only. */
@SuppressWarnings("ArrayRecordComponent") // A view, which is never compared.
public record Slice(byte[] data, int start, int end) {
    public static final Slice EMPTY = of(new byte[0]);

    public static Slice of(byte[] bytes) {
        return new Slice(bytes, 0, bytes.length);
    }

    public static Slice of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Copies only a value that is off the heap or in pieces. */
    public static Slice of(BinaryFormat value) {
        MemorySegment[] segments = value.getSegments();
        int start = value.getOffset();
        int length = value.getSizeInBytes();
        boolean inPlace = segments.length == 1 && !segments[0].isOffHeap();
        byte[] data =
                inPlace
                        ? segments[0].getArray()
                        : BinarySegmentUtils.copyToBytes(segments, start, length);
        int from = inPlace ? start : 0;
        return new Slice(data, from, from + length);
    }

    public int length() {
        return end - start;
    }

    public BinaryStringData toStringData() {
        return BinaryStringData.fromBytes(data, start, length());
    }

    /** By bytes, which for text is by code points. */
    public int compare(Slice other) {
        return Arrays.compareUnsigned(data, start, end, other.data, other.start, other.end);
    }

    /** Positions are indexes of {@link #data}, here and below. */
    public Slice range(int from, int to) {
        return new Slice(data, from, to);
    }

    public boolean hasAt(int at, Slice part) {
        return at >= start
                && part.length() <= end - at
                && Arrays.equals(data, at, at + part.length(), part.data, part.start, part.end);
    }

    /** The first position from this one on at which the part begins, or -1. */
    public int find(Slice part, int from) {
        if (part.length() == 0) {
            return from;
        }
        byte first = part.data[part.start];
        for (int at = from; at <= end - part.length(); at++) {
            if (data[at] == first && (part.length() == 1 || hasAt(at, part))) {
                return at;
            }
        }
        return -1;
    }

    /** The last position at which the part begins, if it is to end by this one, or -1. */
    public int findLast(Slice part, int before) {
        for (int at = before - part.length(); at >= start; at--) {
            if (hasAt(at, part)) {
                return at;
            }
        }
        return -1;
    }

    /** The parts between separators; an empty separator parts the characters. */
    public List<Slice> split(Slice separator) {
        List<Slice> parts = new ArrayList<>();
        int from = start;
        for (int at = next(separator, from); at >= 0; at = next(separator, from)) {
            parts.add(range(from, at));
            from = at + separator.length();
        }
        parts.add(range(from, end));
        return parts;
    }

    private int next(Slice separator, int from) {
        if (separator.length() > 0) {
            return find(separator, from);
        }
        int next = skip(from, 1);
        return next < end ? next : -1;
    }

    public int characters() {
        int count = 0;
        for (int at = start; at < end; at++) {
            count += continues(data[at]) ? 0 : 1;
        }
        return count;
    }

    /** The position that many characters on, or the end. */
    public int skip(int from, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && continues(data[at]));
        }
        return at;
    }

    @Override
    public String toString() {
        return new String(data, start, length(), StandardCharsets.UTF_8);
    }

    private static boolean continues(byte part) {
        return (part & 0xC0) == 0x80;
    }
}
