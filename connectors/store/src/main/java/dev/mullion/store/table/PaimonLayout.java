package dev.mullion.store.table;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.parquet.ParquetField;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;

/**
 * How a table looks to Paimon. Each column is stored in the widest type of its family, so widening
 * one needs no rewrite and equal keys hash alike whatever their declared width.
 */
public final class PaimonLayout {
    /** Ids 0 and 1 are the hidden index id and partition id. */
    static final int FIRST_COLUMN_ID = 2;

    private static final String INDEX = "_index";
    private static final String PARTITION = "_partition";

    private PaimonLayout() {}

    /** The columns of a data file, in the order of the table's definition. */
    public static List<ParquetField> fields(TableMetadata table) {
        List<ParquetField> fields = new ArrayList<>();
        for (int id : table.columnIds()) {
            SqlType type = table.definition().columns().get(fields.size()).type();
            fields.add(new ParquetField(columnName(id), type));
        }
        return fields;
    }

    private static String columnName(int id) {
        return "c" + id;
    }

    public static String path(DataFile.Bucket bucket, String fileName) {
        return INDEX
                + "="
                + bucket.index()
                + "/"
                + PARTITION
                + "="
                + bucket.partition()
                + "/bucket-"
                + bucket.number()
                + "/"
                + fileName;
    }

    static TableSchema schema(TableMetadata table) {
        List<DataField> fields = new ArrayList<>();
        fields.add(new DataField(0, INDEX, DataTypes.INT()));
        fields.add(new DataField(1, PARTITION, DataTypes.INT()));
        List<Integer> ids = table.columnIds();
        for (int position = 0; position < ids.size(); position++) {
            int id = ids.get(position);
            SqlType type = table.definition().columns().get(position).type();
            fields.add(new DataField(id, columnName(id), physicalType(type)));
        }
        Map<String, String> options = new TreeMap<>();
        options.put("write-only", "true");
        Distribution distribution = table.definition().distribution();
        if (distribution.hashed()) {
            options.put("bucket", Integer.toString(distribution.buckets()));
            options.put("bucket-append-ordered", "false");
            options.put(
                    "bucket-key",
                    distribution.columns().stream()
                            .map(name -> columnName(ids.get(table.definition().position(name))))
                            .collect(Collectors.joining(",")));
        }
        int highestId = ids.get(ids.size() - 1);
        return new TableSchema(
                0, fields, highestId, List.of(INDEX, PARTITION), List.of(), options, "");
    }

    static DataType physicalType(SqlType type) {
        return switch (type.columnType().kind()) {
            case INTEGER -> DataTypes.BIGINT();
            case DOUBLE -> DataTypes.DOUBLE();
            case DECIMAL -> DataTypes.DECIMAL(ColumnType.MAX_NARROW_PRECISION, type.scale());
            case WIDE_DECIMAL -> DataTypes.DECIMAL(SqlType.MAX_DECIMAL_PRECISION, type.scale());
            case DATE -> DataTypes.DATE();
            case TIMESTAMP, NANO_TIMESTAMP -> DataTypes.TIMESTAMP(SqlType.MAX_DATETIME_PRECISION);
            case BYTES -> type.holdsText() ? DataTypes.STRING() : DataTypes.BYTES();
        };
    }

    /** Turns one of {@link dev.mullion.store.scan.Scalars}' values into Paimon's. */
    static Object toPaimon(Object value, DataType type) {
        return switch (type.getTypeRoot()) {
            case DATE -> ((Long) value).intValue();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> Timestamp.fromMicros((Long) value);
            case VARCHAR -> BinaryString.fromBytes((byte[]) value);
            case DECIMAL -> toDecimal(value, (DecimalType) type);
            default -> value;
        };
    }

    static Object fromPaimon(Object value, DataType type) {
        return switch (type.getTypeRoot()) {
            case DATE -> ((Integer) value).longValue();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> ((Timestamp) value).toMicros();
            case VARCHAR -> ((BinaryString) value).toBytes();
            case DECIMAL ->
                    ((Decimal) value).isCompact()
                            ? (Object) ((Decimal) value).toUnscaledLong()
                            : Int128.toBytes(((Decimal) value).toBigDecimal().unscaledValue());
            default -> value;
        };
    }

    private static Decimal toDecimal(Object value, DecimalType type) {
        if (value instanceof Long unscaled) {
            return Decimal.fromUnscaledLong(unscaled, type.getPrecision(), type.getScale());
        }
        BigDecimal wide = new BigDecimal(Int128.read((byte[]) value, 0), type.getScale());
        return Objects.requireNonNull(
                Decimal.fromBigDecimal(wide, type.getPrecision(), type.getScale()));
    }
}
