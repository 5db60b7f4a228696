package dev.mullion.sql.parse;

import dev.mullion.columnar.text.TimeText;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.DataTypeContext;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.SmallIntType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.jspecify.annotations.Nullable;

/** The types that CAST can name. */
final class TypeNames {
    private static final List<String> KNOWN =
            List.of(
                    "BOOLEAN",
                    "TINYINT",
                    "SMALLINT",
                    "INT",
                    "INTEGER",
                    "BIGINT",
                    "SIGNED",
                    "UNSIGNED",
                    "FLOAT",
                    "DOUBLE",
                    "DECIMAL",
                    "CHAR",
                    "VARCHAR",
                    "STRING",
                    "TEXT",
                    "BINARY",
                    "DATE",
                    "TIME",
                    "DATETIME",
                    "TIMESTAMP");

    /** Flink holds a time of day in milliseconds. */
    private static final int MAX_TIME_PRECISION = 3;

    private static final int DEFAULT_DECIMAL_SCALE = 9;

    private TypeNames() {}

    static LogicalType resolve(DataTypeContext type) {
        if (!type.dataType().isEmpty()) {
            return type.ARRAY() != null
                    ? new ArrayType(resolve(type.dataType(0)))
                    : new MapType(resolve(type.dataType(0)), resolve(type.dataType(1)));
        }
        if (type.name == null) {
            return new BigIntType();
        }
        String name = Names.of(type.name);
        return switch (Names.fold(name)) {
            case "boolean", "bool" -> new BooleanType();
            case "tinyint" -> new TinyIntType();
            case "smallint" -> new SmallIntType();
            case "int", "integer", "mediumint" ->
                    type.UNSIGNED() == null ? new IntType() : new BigIntType();
            case "bigint" -> new BigIntType();
            case "float" -> new FloatType();
            case "double", "real" -> new DoubleType();
            case "decimal", "decimalv3", "numeric", "dec" -> decimal(type);
            case "char", "character", "nchar", "varchar", "string", "text" ->
                    new VarCharType(
                            bounded(type.size, VarCharType.MAX_LENGTH, 1, VarCharType.MAX_LENGTH));
            case "binary", "varbinary", "bytes", "blob" ->
                    new VarBinaryType(
                            bounded(
                                    type.size,
                                    VarBinaryType.MAX_LENGTH,
                                    1,
                                    VarBinaryType.MAX_LENGTH));
            case "date", "datev2" -> new DateType();
            case "time" -> new TimeType(bounded(type.size, 0, 0, MAX_TIME_PRECISION));
            case "datetime", "datetimev2", "timestamp" ->
                    new TimestampType(bounded(type.size, 0, 0, TimeText.MAX_PRECISION));
            case "bitmap" -> ObjectTypes.BITMAP.getLogicalType();
            case "hll" -> ObjectTypes.HLL.getLogicalType();
            case "timestamp_ltz" ->
                    new LocalZonedTimestampType(
                            bounded(type.size, TimeText.MAX_PRECISION, 0, TimeText.MAX_PRECISION));
            default ->
                    throw Positions.error(
                            type,
                            "Unknown type '" + name + "'." + Suggestions.didYouMean(name, KNOWN));
        };
    }

    private static LogicalType decimal(DataTypeContext type) {
        int precision = bounded(type.size, DecimalType.MAX_PRECISION, 1, DecimalType.MAX_PRECISION);
        return new DecimalType(
                precision,
                bounded(type.scale, type.size == null ? DEFAULT_DECIMAL_SCALE : 0, 0, precision));
    }

    private static int bounded(@Nullable Token size, int absent, int least, int most) {
        if (size == null || size.getType() == MullionLexer.STAR) {
            return absent;
        }
        double value = Double.parseDouble(size.getText());
        if (value < least || value > most) {
            throw Positions.error(
                    size,
                    size.getText() + " is out of range here. Use " + least + " to " + most + ".");
        }
        return (int) value;
    }
}
