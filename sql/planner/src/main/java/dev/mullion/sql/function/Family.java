package dev.mullion.sql.function;

import dev.mullion.udf.rows.ObjectTypes;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;

/** The kinds of type that the typing rules tell apart. */
public enum Family {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    FLOATING,
    STRING,
    BINARY,
    DATE,
    TIME,
    DATETIME,
    /** A BITMAP or an HLL, which only its own functions can look into. */
    OBJECT,
    OTHER;

    public static Family of(RexNode value) {
        return of(value.getType());
    }

    public static Family of(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case NULL -> NULL;
            case BOOLEAN -> BOOLEAN;
            case TINYINT, SMALLINT, INTEGER, BIGINT -> INTEGER;
            case DECIMAL -> DECIMAL;
            case FLOAT, REAL, DOUBLE -> FLOATING;
            case CHAR, VARCHAR -> STRING;
            case BINARY, VARBINARY -> BINARY;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DATETIME;
            case OTHER ->
                    ObjectTypes.isObject(FlinkTypeFactory.toLogicalType(type)) ? OBJECT : OTHER;
            default -> OTHER;
        };
    }

    /** Booleans count as the numbers 0 and 1. */
    public boolean isNumeric() {
        return this == BOOLEAN || this == INTEGER || this == DECIMAL || this == FLOATING;
    }

    public boolean hasDate() {
        return this == DATE || this == DATETIME;
    }
}
