package dev.mullion.store.definition;

import dev.mullion.columnar.block.ColumnType;

/** How a value column combines rows with equal keys. The names are part of the stored format. */
public enum AggregateWord {
    SUM,
    MIN,
    MAX,
    REPLACE,
    REPLACE_IF_NOT_NULL,
    BITMAP_UNION,
    HLL_UNION,
    /** Only in a view. */
    COUNT,
    /** Only in a view: {@code bitmap_union(to_bitmap(x))}, straight from the integers. */
    BITMAP_OF,
    /** Only in a view: {@code hll_union(hll_hash(x))}. */
    HLL_OF;

    /** Whether the result depends on which row came last. */
    public boolean replaces() {
        return this == REPLACE || this == REPLACE_IF_NOT_NULL;
    }

    public boolean onlyInViews() {
        return this == COUNT || this == BITMAP_OF || this == HLL_OF;
    }

    public boolean accepts(SqlType type) {
        return switch (this) {
            case SUM ->
                    type.holdsIntegers()
                            || type.approximate()
                            || type.kind() == SqlType.Kind.DECIMAL;
            case MIN, MAX -> !type.holdsSets();
            case HLL_OF ->
                    BITMAP_OF.accepts(type)
                            || (type.columnType().equals(ColumnType.BYTES) && !type.holdsSets());
            case REPLACE, REPLACE_IF_NOT_NULL, COUNT -> true;
            case BITMAP_UNION -> type.equals(SqlType.BITMAP);
            case HLL_UNION -> type.equals(SqlType.HLL);
            case BITMAP_OF -> type.holdsIntegers() || type.kind() == SqlType.Kind.BOOLEAN;
        };
    }

    /** The type that a query sees when values of {@code type} were combined. */
    public SqlType resultType(SqlType type) {
        return switch (this) {
            case SUM -> sumType(type);
            case COUNT -> SqlType.BIGINT;
            case BITMAP_OF -> SqlType.BITMAP;
            case HLL_OF -> SqlType.HLL;
            default -> type;
        };
    }

    private static SqlType sumType(SqlType type) {
        if (type.kind() == SqlType.Kind.DECIMAL) {
            return SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, type.scale());
        }
        return type.approximate() ? SqlType.DOUBLE : SqlType.BIGINT;
    }
}
