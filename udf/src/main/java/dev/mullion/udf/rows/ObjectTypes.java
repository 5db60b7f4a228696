package dev.mullion.udf.rows;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.binary.BinaryRawValueData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RawType;

/** BITMAP and HLL as Flink's RAW types. Their serialised form is Doris's bytes, as in a block. */
public final class ObjectTypes {
    public static final DataType BITMAP = DataTypes.RAW(Bitmap64.class, BitmapSerializer.INSTANCE);
    public static final DataType HLL = DataTypes.RAW(Hll.class, HllSerializer.INSTANCE);

    private ObjectTypes() {}

    public static boolean isBitmap(LogicalType type) {
        return type instanceof RawType<?> raw && raw.getOriginatingClass() == Bitmap64.class;
    }

    public static boolean isHll(LogicalType type) {
        return type instanceof RawType<?> raw && raw.getOriginatingClass() == Hll.class;
    }

    public static boolean isObject(LogicalType type) {
        return isBitmap(type) || isHll(type);
    }

    /** Any type's name, with ours in place of RAW. */
    public static String name(LogicalType type) {
        return type.copy(true)
                .asSummaryString()
                .replace("BITMAP", "Flink's 32-bit BITMAP")
                .replace(BITMAP.getLogicalType().asSummaryString(), "BITMAP")
                .replace(HLL.getLogicalType().asSummaryString(), "HLL");
    }

    @SuppressWarnings("unchecked")
    public static Bitmap64 bitmap(RawValueData<?> value) {
        return ((RawValueData<Bitmap64>) value).toObject(BitmapSerializer.INSTANCE);
    }

    /** The sketch is shared, so the caller must not change it. */
    @SuppressWarnings("unchecked")
    public static Hll hll(RawValueData<?> value) {
        return ((RawValueData<Hll>) value).toObject(HllSerializer.INSTANCE);
    }

    /** Doris's bytes of a value of either type, with no copy where it has them already. */
    public static Slice bytes(RawValueData<?> value) {
        BinaryRawValueData<?> raw = (BinaryRawValueData<?>) value;
        if (raw.getBinarySection() != null) {
            return Slice.of(raw);
        }
        return Slice.of(
                raw.getJavaObject() instanceof Bitmap64 bitmap
                        ? bitmap.toBytes()
                        : ((Hll) raw.getJavaObject()).toBytes());
    }
}
