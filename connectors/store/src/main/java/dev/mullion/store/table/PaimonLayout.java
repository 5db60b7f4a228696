package dev.mullion.store.table;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.store.definition.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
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
    private static final String INDEX = "_index";
    private static final String PARTITION = "_partition";

    /**
     * Where the files of a partition that did not exist yet are written, since its id is known only
     * at the commit. Their names start with this word too.
     */
    private static final String NEW = "new";

    private PaimonLayout() {}

    /** A name for a file. A negative partition id stands for one that the commit will create. */
    public static String newFileName(DataFile.Bucket bucket) {
        return (bucket.partition() < 0 ? NEW : "data") + "-" + UUID.randomUUID() + ".parquet";
    }

    public static String path(DataFile.Bucket bucket, String fileName) {
        if (fileName.startsWith(NEW)) {
            return NEW + "/" + fileName;
        }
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

    /** The name in a manifest, which Paimon resolves against the bucket's directory. */
    static String listedName(String fileName) {
        return fileName.startsWith(NEW) ? "../../../" + NEW + "/" + fileName : fileName;
    }

    static TableSchema schema(TableMetadata table) {
        Indexing indexing = table.indexing();
        List<DataField> fields = new ArrayList<>();
        fields.add(new DataField(0, INDEX, DataTypes.INT()));
        fields.add(new DataField(1, PARTITION, DataTypes.INT()));
        for (PhysicalColumn column : indexing.columns()) {
            fields.add(new DataField(column.id(), column.name(), physicalType(column.type())));
        }
        Map<String, String> options = new TreeMap<>();
        options.put("write-only", "true");
        if (!indexing.bucketKey().isEmpty()) {
            options.put("bucket", Integer.toString(table.definition().distribution().buckets()));
            options.put("bucket-append-ordered", "false");
            options.put(
                    "bucket-key",
                    indexing.bucketKey().stream()
                            .map(id -> indexing.column(id).name())
                            .collect(Collectors.joining(",")));
        }
        return new TableSchema(
                0, fields, fields.size() - 1, List.of(INDEX, PARTITION), List.of(), options, "");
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
