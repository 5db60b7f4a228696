package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.block.ColumnType;
import java.util.List;

/** The aggregations that have no settings. Each takes one argument unless it says otherwise. */
public enum AggregateKind implements Aggregation {
    /** Of any number of arguments. With none it counts the rows. */
    COUNT,
    /** Integers give a 64-bit integer, doubles a double, decimals 38 digits of the same scale. */
    SUM,
    /** A partial sum: integers and decimals give a wide decimal that may use all its 128 bits. */
    WIDE_SUM,
    /** Finishes the {@link #WIDE_SUM}s of integers as {@link #SUM} would have. */
    NARROW_SUM,
    /** Decimals give 38 digits with at least {@link #MIN_AVERAGE_SCALE} after the point. */
    AVG,
    MIN,
    MAX,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    /** Of a value and a key. Among equal keys, the least value wins. */
    MIN_BY,
    /** Of a value and a key. Among equal keys, the greatest value wins. */
    MAX_BY,
    /** Of two doubles, as are the next three. */
    AVG_WEIGHTED,
    CORR,
    COVAR_POP,
    COVAR_SAMP,
    BITMAP_UNION,
    BITMAP_INTERSECT,
    BITMAP_XOR,
    /** {@code bitmap_union(to_bitmap(x))} of integers, which leaves out the negative ones. */
    BITMAP_OF,
    /** The bitmap of integers read as unsigned, so that negative ones count too. */
    BITMAP_OF_BITS,
    HLL_UNION,
    /** {@code hll_union(hll_hash(x))} of integers or strings. */
    HLL_OF;

    public static final int MIN_AVERAGE_SCALE = 4;

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        ColumnType input = arguments.isEmpty() ? ColumnType.INTEGER : arguments.get(0);
        return switch (this) {
            case COUNT -> new Count();
            case SUM, WIDE_SUM, NARROW_SUM, AVG ->
                    input.kind() == ColumnType.Kind.DOUBLE
                            ? new DoubleSum(this)
                            : new ExactSum(this, input);
            case MIN, MAX -> input.isLong() ? new LongFold(this, input) : new BytesExtreme(this);
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> new Variance(this, input);
            case BIT_AND, BIT_OR, BIT_XOR -> new LongFold(this, input);
            case MIN_BY, MAX_BY -> new ExtremeRow(this, arguments);
            case AVG_WEIGHTED -> new WeightedAverage();
            case CORR, COVAR_POP, COVAR_SAMP -> new Covariance(this);
            case BITMAP_UNION, BITMAP_OF, BITMAP_OF_BITS -> new BitmapUnion(this);
            case BITMAP_INTERSECT -> new BitmapFold(Bitmap64::and);
            case BITMAP_XOR -> new BitmapFold(Bitmap64::xor);
            case HLL_UNION, HLL_OF -> new HllUnion(this);
        };
    }

    @Override
    public boolean ignoresRepeats() {
        return switch (this) {
            case MIN, MAX, MIN_BY, MAX_BY, BIT_AND, BIT_OR -> true;
            default -> givesSketch() || (givesBitmap() && this != BITMAP_XOR);
        };
    }

    public boolean givesBitmap() {
        return switch (this) {
            case BITMAP_UNION, BITMAP_INTERSECT, BITMAP_XOR, BITMAP_OF, BITMAP_OF_BITS -> true;
            default -> false;
        };
    }

    public boolean givesSketch() {
        return this == HLL_UNION || this == HLL_OF;
    }
}
