package dev.mullion.udf.functions;

import java.util.HexFormat;
import org.apache.flink.table.data.binary.BinaryStringData;

/** Orders strings by code point. Flink goes by UTF-16 whenever it has both strings decoded. */
public final class CodePointOrder {
    private CodePointOrder() {}

    /** The same string, which Flink will compare by its bytes. */
    public static BinaryStringData undecoded(BinaryStringData text) {
        return BinaryStringData.fromAddress(
                text.getSegments(), text.getOffset(), text.getSizeInBytes());
    }

    /** Text that sorts as the bytes do, or against them, also when more such keys follow it. */
    public static String sortKey(byte[] bytes, boolean descending) {
        byte[] ordered = bytes.clone();
        for (int i = 0; descending && i < ordered.length; i++) {
            ordered[i] = (byte) ~ordered[i];
        }
        return "+" + HexFormat.of().formatHex(ordered) + (descending ? "~" : " ");
    }

    public static int compareText(BinaryStringData left, BinaryStringData right) {
        return undecoded(left).compareTo(right);
    }

    public static BinaryStringData leastText(BinaryStringData left, BinaryStringData right) {
        return compareText(left, right) <= 0 ? left : right;
    }

    public static BinaryStringData greatestText(BinaryStringData left, BinaryStringData right) {
        return compareText(left, right) >= 0 ? left : right;
    }
}
