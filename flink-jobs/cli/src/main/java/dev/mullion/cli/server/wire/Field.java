package dev.mullion.cli.server.wire;

import dev.mullion.sql.job.ResultColumn;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** A result's column, as MySQL would describe one of its type. */
public final class Field {
    /** The collation utf8mb4_bin, which every client knows. */
    public static final int UTF8 = 46;

    private static final int BYTES = 63;
    private static final int NOT_NULL_FLAG = 1;
    private static final int BLOB_FLAG = 16;
    private static final int BINARY_FLAG = 128;
    private static final int NUMBER_FLAG = 32_768;

    /** The decimals of a value that has no fixed number of them. */
    private static final int FLOATING = 31;

    /**
     * Text with no limit passes for the longest VARCHAR, since BI tools will not group by a TEXT.
     */
    private static final int MAX_VARCHAR = 65_533;

    private static final int MAX_FRACTION = 6;

    private record Shape(FieldType type, long length, int decimals, int collation, int flags) {}

    final LogicalType type;
    private final String name;
    private final Shape shape;

    public Field(ResultColumn column) {
        name = column.name();
        type = column.type();
        shape = shape(type);
    }

    /** The protocol's column definition. A result's columns belong to no table. */
    public Packet definition(String database, String table) {
        return new Packet()
                .counted("def")
                .counted(database)
                .counted(table)
                .counted(table)
                .counted(name)
                .counted(name)
                .count(12)
                .int2(shape.collation)
                .integer(shape.length, 4)
                .int1(shape.type.code)
                .int2(shape.flags | (type.isNullable() ? 0 : NOT_NULL_FLAG))
                .int1(shape.decimals)
                .int2(0);
    }

    FieldType wireType() {
        return shape.type;
    }

    private static Shape shape(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> number(FieldType.TINY, 1, 0);
            case TINYINT -> number(FieldType.TINY, 4, 0);
            case SMALLINT -> number(FieldType.SHORT, 6, 0);
            case INTEGER -> number(FieldType.LONG, 11, 0);
            case BIGINT -> number(FieldType.LONGLONG, 20, 0);
            case FLOAT -> number(FieldType.FLOAT, 12, FLOATING);
            case DOUBLE -> number(FieldType.DOUBLE, 22, FLOATING);
            case DECIMAL -> {
                int scale = LogicalTypeChecks.getScale(type);
                int signAndPoint = scale > 0 ? 2 : 1;
                yield number(
                        FieldType.NEWDECIMAL,
                        LogicalTypeChecks.getPrecision(type) + signAndPoint,
                        scale);
            }
            case DATE -> new Shape(FieldType.DATE, 10, 0, BYTES, BINARY_FLAG);
            case TIME_WITHOUT_TIME_ZONE -> time(FieldType.TIME, 10, type);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    time(FieldType.DATETIME, 19, type);
            case CHAR -> text(FieldType.STRING, LogicalTypeChecks.getLength(type));
            case VARCHAR -> text(FieldType.VAR_STRING, LogicalTypeChecks.getLength(type));
            case BINARY, VARBINARY -> bytes(LogicalTypeChecks.getLength(type));
            case RAW -> bytes(Integer.MAX_VALUE);
            case NULL -> new Shape(FieldType.NULL, 0, 0, BYTES, BINARY_FLAG);
            default -> text(FieldType.VAR_STRING, MAX_VARCHAR);
        };
    }

    private static Shape number(FieldType type, int length, int decimals) {
        return new Shape(type, length, decimals, BYTES, NUMBER_FLAG);
    }

    private static Shape time(FieldType wire, int wholeLength, LogicalType type) {
        int digits = Math.min(MAX_FRACTION, LogicalTypeChecks.getPrecision(type));
        return new Shape(
                wire, wholeLength + (digits > 0 ? digits + 1 : 0), digits, BYTES, BINARY_FLAG);
    }

    private static Shape text(FieldType type, int characters) {
        return new Shape(
                type,
                4L
                        * (characters == Integer.MAX_VALUE
                                ? MAX_VARCHAR
                                : Math.min(characters, Integer.MAX_VALUE / 4)),
                0,
                UTF8,
                0);
    }

    private static Shape bytes(int length) {
        return length <= MAX_VARCHAR
                ? new Shape(FieldType.VAR_STRING, length, 0, BYTES, BINARY_FLAG)
                : new Shape(FieldType.BLOB, length, 0, BYTES, BINARY_FLAG | BLOB_FLAG);
    }
}
