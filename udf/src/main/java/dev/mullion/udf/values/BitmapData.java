package dev.mullion.udf.values;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.udf.rows.Slice;
import org.apache.flink.table.data.binary.BinaryRawValueData;

/** A bitmap as Flink holds it, which answers small questions without being copied or decoded. */
public record BitmapData(BinaryRawValueData<?> raw) {
    public long cardinality() {
        if (raw.getJavaObject() instanceof Bitmap64 bitmap) {
            return bitmap.cardinality();
        }
        Slice bytes = Slice.of(raw);
        return Bitmap64.cardinality(bytes.data(), bytes.start(), bytes.length());
    }

    public boolean contains(long member) {
        if (raw.getJavaObject() instanceof Bitmap64 bitmap) {
            return bitmap.contains(member);
        }
        Slice bytes = Slice.of(raw);
        return Bitmap64.contains(bytes.data(), bytes.start(), bytes.length(), member);
    }
}
