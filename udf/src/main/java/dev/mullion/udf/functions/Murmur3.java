package dev.mullion.udf.functions;

import dev.mullion.udf.rows.Slice;
import org.apache.flink.shaded.guava33.com.google.common.hash.HashFunction;
import org.apache.flink.shaded.guava33.com.google.common.hash.Hashing;

/** The hashes by which Doris turns text into the members of a bitmap. */
final class Murmur3 {
    private static final HashFunction X86_32 = Hashing.murmur3_32_fixed(104_729);

    private Murmur3() {}

    static long hash32(Slice text) {
        return Integer.toUnsignedLong(
                X86_32.hashBytes(text.data(), text.start(), text.length()).asInt());
    }

    /** Doris's own variant, which has one lane of the two in the 128-bit hash. */
    static long hash64(Slice text) {
        long hash = 0;
        for (int at = text.start(); at < text.end(); at += Long.BYTES) {
            int count = Math.min(Long.BYTES, text.end() - at);
            long block = 0;
            for (int i = 0; i < count; i++) {
                block |= Byte.toUnsignedLong(text.data()[at + i]) << (Byte.SIZE * i);
            }
            hash ^= Long.rotateLeft(block * 0x87c37b91114253d5L, 31) * 0x4cf5ad432745937fL;
            if (count == Long.BYTES) {
                hash = Long.rotateLeft(hash, 27) * 5 + 0x52dce729;
            }
        }
        hash ^= text.length();
        hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        hash = (hash ^ (hash >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return hash ^ (hash >>> 33);
    }
}
