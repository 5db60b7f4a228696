package dev.mullion.columnar.bitmap;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Doris's HyperLogLog sketch. It keeps the hashes themselves, and so is exact, up to 160 of them.
 * The state depends only on the set of hashes, not on their order or on how they were merged.
 */
public final class Hll implements GrowingUnion<Hll> {
    static final int MAX_EXACT = 160;

    private static final String TYPE = "HLL";
    private static final int EMPTY = 0;
    private static final int HASHES = 1;
    private static final int SPARSE = 2;
    private static final int FULL = 3;
    private static final int MAX_SPARSE = 4096;
    private static final int SPARSE_ENTRY = 3;
    private static final int OWN_BYTES = 48;
    private static final long[] NO_HASHES = {};

    /** Ascending, and unused once there are registers. */
    private long[] hashes = NO_HASHES;

    private int count;
    private @Nullable Registers registers;

    /** The sketch of one item, given as its {@link HllHash}. */
    public static Hll of(long hash) {
        Hll sketch = new Hll();
        sketch.add(hash);
        return sketch;
    }

    /** Checks every byte, so it suits bytes from outside. Damage is a user error. */
    public static Hll read(byte[] data, int start, int length) {
        Hll sketch = new Hll();
        sketch.addEncoded(data, start, length);
        return sketch;
    }

    public static Hll read(byte[] data) {
        return read(data, 0, data.length);
    }

    public static Hll read(DataInput in) throws IOException {
        Hll sketch = new Hll();
        CheckedBytes.copy(TYPE, in, sketch::addEncoded);
        return sketch;
    }

    public void add(long hash) {
        if (registers != null) {
            registers.raise(Registers.indexOf(hash), Registers.rankOf(hash));
            return;
        }
        int at = -1 - Arrays.binarySearch(hashes, 0, count, hash);
        if (at >= 0 && count == MAX_EXACT) {
            registers().raise(Registers.indexOf(hash), Registers.rankOf(hash));
        } else if (at >= 0) {
            if (count == hashes.length) {
                hashes = Arrays.copyOf(hashes, Math.min(MAX_EXACT, 2 * count + 1));
            }
            System.arraycopy(hashes, at, hashes, at + 1, count++ - at);
            hashes[at] = hash;
        }
    }

    @Override
    public void addAll(Hll other) {
        if (other.registers != null) {
            registers().raiseAll(other.registers);
        }
        other.forEachHash(this::add);
    }

    @Override
    public void addEncoded(byte[] data, int start, int length) {
        CheckedBytes in = new CheckedBytes(TYPE, data, start, length);
        addEncoded(in);
        in.expectEnd();
    }

    private void addEncoded(CheckedBytes in) {
        int code = in.u8();
        switch (code) {
            case EMPTY -> {}
            case HASHES -> {
                for (int left = in.u8(); left > 0; left--) {
                    add(in.u64());
                }
            }
            case SPARSE -> {
                Registers target = registers();
                for (long left = in.u32(); left > 0; left--) {
                    int at = in.take(SPARSE_ENTRY);
                    in.check(
                            in.u16(at) < Registers.COUNT && in.u8(at + 2) <= Registers.MAX_RANK,
                            "a register is out of range");
                    target.raise(in.u16(at), in.u8(at + 2));
                }
            }
            case FULL -> {
                int at = in.take(Registers.COUNT);
                int slack = 0;
                for (int index = 0; index < Registers.COUNT; index++) {
                    slack |= Registers.MAX_RANK - in.u8(at + index);
                }
                in.check(slack >= 0, "a register is out of range");
                registers().raiseAll(in.data(), at);
            }
            default -> throw in.damaged("their type code " + code + " is not 0 to 3");
        }
    }

    public Hll copy() {
        Hll copy = new Hll();
        copy.addAll(this);
        return copy;
    }

    /** The estimated number of distinct items. */
    @Override
    public long cardinality() {
        return registers == null ? count : registers.estimate();
    }

    @Override
    public long byteSize() {
        return OWN_BYTES
                + (registers == null ? (long) Long.BYTES * hashes.length : Registers.COUNT);
    }

    /** Doris's bytes, equal for equal sketches. */
    @Override
    public byte[] toBytes() {
        if (registers == null) {
            return count == 0 ? new byte[] {EMPTY} : hashBytes();
        }
        if (registers.used() <= MAX_SPARSE) {
            return sparseBytes(registers);
        }
        byte[] bytes = new byte[1 + Registers.COUNT];
        bytes[0] = FULL;
        registers.copyTo(bytes, 1);
        return bytes;
    }

    public void write(DataOutput out) throws IOException {
        out.write(toBytes());
    }

    private byte[] hashBytes() {
        byte[] bytes = new byte[2 + Long.BYTES * count];
        bytes[0] = HASHES;
        bytes[1] = (byte) count;
        for (int i = 0; i < count; i++) {
            CheckedBytes.LONG.set(bytes, 2 + Long.BYTES * i, hashes[i]);
        }
        return bytes;
    }

    private static byte[] sparseBytes(Registers source) {
        byte[] bytes = new byte[1 + Integer.BYTES + SPARSE_ENTRY * source.used()];
        bytes[0] = SPARSE;
        CheckedBytes.INT.set(bytes, 1, source.used());
        for (int index = 0, at = 1 + Integer.BYTES; at < bytes.length; index++) {
            if (source.rank(index) > 0) {
                CheckedBytes.CHAR.set(bytes, at, (char) index);
                bytes[at + 2] = (byte) source.rank(index);
                at += SPARSE_ENTRY;
            }
        }
        return bytes;
    }

    @Nullable Registers registersIfInexact() {
        return registers;
    }

    void forEachHash(LongConsumer action) {
        for (int i = 0; i < count; i++) {
            action.accept(hashes[i]);
        }
    }

    /** Stops being exact, if it still was. */
    Registers registers() {
        if (registers == null) {
            registers = new Registers();
            for (int i = 0; i < count; i++) {
                registers.raise(Registers.indexOf(hashes[i]), Registers.rankOf(hashes[i]));
            }
            hashes = NO_HASHES;
            count = 0;
        }
        return registers;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hll sketch && Arrays.equals(toBytes(), sketch.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    @Override
    public String toString() {
        return "HLL of about " + cardinality();
    }
}
