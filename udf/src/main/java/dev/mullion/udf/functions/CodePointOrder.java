package dev.mullion.udf.functions;

import dev.mullion.udf.rows.Slice;
import java.util.HexFormat;

/** Orders strings by code point. Flink goes by UTF-16 whenever it has both strings decoded. */
public final class CodePointOrder {
    private CodePointOrder() {}

    /** The same string, which Flink will compare by its bytes. */
    public static Slice undecoded(Slice text) {
        return text;
    }

    /** Text that sorts as the bytes do, or against them, also when more such keys follow it. */
    public static String sortKey(byte[] bytes, boolean descending) {
        byte[] ordered = bytes.clone();
        for (int i = 0; descending && i < ordered.length; i++) {
            ordered[i] = (byte) ~ordered[i];
        }
        return "+" + HexFormat.of().formatHex(ordered) + (descending ? "~" : " ");
    }

    public static int compareText(Slice left, Slice right) {
        return left.compare(right);
    }

    public static Slice leastText(Slice left, Slice right) {
        return compareText(left, right) <= 0 ? left : right;
    }

    public static Slice greatestText(Slice left, Slice right) {
        return compareText(left, right) >= 0 ? left : right;
    }
}
