package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Maps column types to Flink's and back. */
public final class FlinkTypes {
    private FlinkTypes() {}

    /** A nullable type. CHAR becomes VARCHAR, because Flink would pad it. */
    public static DataType toFlink(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> DataTypes.BOOLEAN();
            case TINYINT -> DataTypes.TINYINT();
            case SMALLINT -> DataTypes.SMALLINT();
            case INT -> DataTypes.INT();
            case BIGINT -> DataTypes.BIGINT();
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case DECIMAL -> DataTypes.DECIMAL(type.size(), type.scale());
            case DATE -> DataTypes.DATE();
            case DATETIME -> DataTypes.TIMESTAMP(type.size());
            case TIME -> DataTypes.TIME(type.size());
            case CHAR, VARCHAR -> DataTypes.VARCHAR(type.size());
            case STRING -> DataTypes.STRING();
            case VARBINARY -> DataTypes.VARBINARY(type.size());
            case BLOB -> DataTypes.BYTES();
            case BITMAP -> ObjectTypes.BITMAP;
            case HLL -> ObjectTypes.HLL;
        };
    }

    public static ResolvedSchema schema(List<ColumnDefinition> columns) {
        return ResolvedSchema.of(columns.stream().map(FlinkTypes::column).toList());
    }

    /** The column type that best holds a Flink type. A bare NULL gets a string column. */
    public static SqlType toSql(LogicalType type) {
        if (ObjectTypes.isObject(type)) {
            return ObjectTypes.isBitmap(type) ? SqlType.BITMAP : SqlType.HLL;
        }
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case TINYINT -> SqlType.TINYINT;
            case SMALLINT -> SqlType.SMALLINT;
            case INTEGER -> SqlType.INT;
            case BIGINT -> SqlType.BIGINT;
            case FLOAT -> SqlType.FLOAT;
            case DOUBLE -> SqlType.DOUBLE;
            case DECIMAL ->
                    SqlType.decimal(
                            LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case DATE -> SqlType.DATE;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    SqlType.datetime(precision(type, SqlType.MAX_DATETIME_PRECISION));
            case TIME_WITHOUT_TIME_ZONE ->
                    SqlType.time(precision(type, SqlType.MAX_TIME_PRECISION));
            case CHAR, VARCHAR -> bounded(type) ? SqlType.varchar(length(type)) : SqlType.STRING;
            case BINARY, VARBINARY ->
                    bounded(type) ? SqlType.varbinary(length(type)) : SqlType.BLOB;
            case NULL -> SqlType.STRING;
            default ->
                    throw new UserError(
                            "A table cannot hold values of type %s. CAST them to a string."
                                    .formatted(type.asSummaryString()));
        };
    }

    private static Column column(ColumnDefinition column) {
        DataType type = toFlink(column.type());
        return Column.physical(column.name(), column.nullable() ? type : type.notNull())
                .withComment(column.comment().isEmpty() ? null : column.comment());
    }

    private static int precision(LogicalType type, int max) {
        return Math.min(LogicalTypeChecks.getPrecision(type), max);
    }

    private static boolean bounded(LogicalType type) {
        return length(type) <= SqlType.MAX_VARCHAR_LENGTH;
    }

    private static int length(LogicalType type) {
        return Math.max(1, LogicalTypeChecks.getLength(type));
    }
}
