package dev.mullion.udf.functions;

import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.bitmap.HllHash;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Makes and reads HyperLogLog sketches. */
public final class HllFunctions {
    private HllFunctions() {}

    public static Hll hllEmpty() {
        return new Hll();
    }

    @TakesNull
    public static Hll hllHash(@Nullable Slice text) {
        return text == null
                ? new Hll()
                : Hll.of(HllHash.of(text.data(), text.start(), text.length()));
    }

    @TakesNull
    public static Hll hllHash(byte @Nullable [] bytes) {
        return hllHash(bytes == null ? null : Slice.of(bytes));
    }

    @TakesNull
    public static Hll hllHash(@Nullable Long value) {
        return value == null ? new Hll() : Hll.of(new HllHash().ofInteger(value));
    }

    @TakesNull
    public static long hllCardinality(@Nullable Hll sketch) {
        return sketch == null ? 0 : sketch.cardinality();
    }

    public static String hllToBase64(Hll sketch) {
        return Base64.getEncoder().encodeToString(sketch.toBytes());
    }

    public static @Nullable Hll hllFromBase64(String text) {
        byte[] bytes = Encodings.decodeBase64(text);
        return bytes == null || bytes.length == 0 ? null : Hll.read(bytes);
    }
}
