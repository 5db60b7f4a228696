package dev.mullion.cli.server.wire;

/** The protocol's types of columns and parameters. */
enum FieldType {
    DECIMAL(0),
    TINY(1),
    SHORT(2),
    LONG(3),
    FLOAT(4),
    DOUBLE(5),
    NULL(6),
    TIMESTAMP(7),
    LONGLONG(8),
    INT24(9),
    DATE(10),
    TIME(11),
    DATETIME(12),
    YEAR(13),
    VARCHAR(15),
    BIT(16),
    BOOL(244),
    JSON(245),
    NEWDECIMAL(246),
    ENUM(247),
    SET(248),
    TINY_BLOB(249),
    MEDIUM_BLOB(250),
    LONG_BLOB(251),
    BLOB(252),
    VAR_STRING(253),
    STRING(254),
    GEOMETRY(255);

    final int code;

    FieldType(int code) {
        this.code = code;
    }

    static FieldType of(int code) {
        for (FieldType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw ErrorCode.MALFORMED_PACKET.refuse(
                "The packet is malformed: there is no type " + code + ".");
    }

    /** The bytes of an integer in the binary protocol; 0 for any other type. */
    int integerWidth() {
        return switch (this) {
            case TINY, BOOL -> 1;
            case SHORT, YEAR -> 2;
            case LONG, INT24 -> 4;
            case LONGLONG -> 8;
            default -> 0;
        };
    }
}
