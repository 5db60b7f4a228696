package dev.mullion.udf.kernel;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.udf.rows.ObjectTypes;
import dev.mullion.udf.rows.Slice;
import org.apache.flink.table.data.binary.BinaryRawValueData;

/** Reads a bitmap argument. One that a join repeats on row after row is decoded only once. */
final class LastBitmap implements ValueType.Converter {
    private Bitmap64 last = Bitmap64.EMPTY;

    @Override
    @SuppressWarnings("unchecked")
    public Object convert(Object value) {
        BinaryRawValueData<Bitmap64> raw = (BinaryRawValueData<Bitmap64>) value;
        if (raw.getJavaObject() != null) {
            return raw.getJavaObject();
        }
        Bitmap64 bitmap = last;
        if (Slice.of(raw).compare(Slice.of(bitmap.toBytes())) != 0) {
            bitmap = ObjectTypes.bitmap(raw);
            last = bitmap;
        }
        raw.setJavaObject(bitmap);
        return bitmap;
    }
}
