package dev.mullion.udf.rows;

import dev.mullion.columnar.block.ColumnType;
import java.util.List;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** How each Flink type is held in a block. Types with no encoding of their own are serialised. */
public final class ColumnTypes {
    /** The finest timestamp precision that is held in 64 bits. */
    static final int MICROSECOND_PRECISION = 6;

    private ColumnTypes() {}

    public static List<ColumnType> of(RowType type) {
        return type.getChildren().stream().map(ColumnTypes::of).toList();
    }

    public static ColumnType of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN,
                    TINYINT,
                    SMALLINT,
                    INTEGER,
                    BIGINT,
                    TIME_WITHOUT_TIME_ZONE,
                    INTERVAL_YEAR_MONTH,
                    INTERVAL_DAY_TIME,
                    NULL ->
                    ColumnType.INTEGER;
            case FLOAT, DOUBLE -> ColumnType.DOUBLE;
            case DECIMAL ->
                    ColumnType.decimal(
                            ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
            case DATE -> ColumnType.DATE;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    LogicalTypeChecks.getPrecision(type) <= MICROSECOND_PRECISION
                            ? ColumnType.TIMESTAMP
                            : ColumnType.NANO_TIMESTAMP;
            default -> ColumnType.BYTES;
        };
    }

    /** Whether the bytes of such a column come from Flink's serialiser, and so have no order. */
    public static boolean isSerialised(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> false;
            default -> of(type).kind() == ColumnType.Kind.BYTES;
        };
    }
}
