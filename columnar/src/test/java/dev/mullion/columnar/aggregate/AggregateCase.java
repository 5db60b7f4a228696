package dev.mullion.columnar.aggregate;

import static dev.mullion.columnar.aggregate.AggregateCase.Argument.BITMAP;
import static dev.mullion.columnar.aggregate.AggregateCase.Argument.INTEGER;
import static dev.mullion.columnar.aggregate.AggregateCase.Argument.REAL;
import static dev.mullion.columnar.aggregate.AggregateCase.Argument.SKETCH;
import static dev.mullion.columnar.aggregate.AggregateCase.Argument.TAG;
import static dev.mullion.columnar.aggregate.AggregateCase.Argument.TEXT;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.RandomBlocks;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.bitmap.HllHash;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** An aggregation, and random arguments for it. */
public record AggregateCase(Aggregation aggregation, boolean rounds, List<Argument> arguments) {
    public enum Argument {
        INTEGER,
        REAL,
        TEXT,
        TAG,
        BITMAP,
        SKETCH
    }

    public static Stream<AggregateCase> all() {
        TagFormula formula = TagExpression.parse("a|b-(c&a)").formula();
        return Stream.of(
                exact(AggregateKind.COUNT, INTEGER, TEXT),
                exact(AggregateKind.SUM, INTEGER),
                exact(AggregateKind.SUM.distinct(), INTEGER),
                exact(AggregateKind.WIDE_SUM, INTEGER),
                exact(AggregateKind.MIN, TEXT),
                exact(AggregateKind.MAX, REAL),
                exact(AggregateKind.BIT_XOR, INTEGER),
                exact(AggregateKind.MAX_BY, TEXT, TAG),
                exact(AggregateKind.MIN_BY, REAL, TEXT),
                rounded(AggregateKind.AVG, REAL),
                rounded(AggregateKind.VAR_SAMP, REAL),
                rounded(AggregateKind.CORR, REAL, REAL),
                rounded(AggregateKind.AVG_WEIGHTED, REAL, REAL),
                exact(AggregateKind.BITMAP_UNION, BITMAP),
                exact(AggregateKind.BITMAP_INTERSECT, BITMAP),
                exact(AggregateKind.BITMAP_XOR, BITMAP),
                exact(AggregateKind.BITMAP_OF, INTEGER),
                exact(formula, BITMAP, TAG),
                exact(new Cardinality(AggregateKind.BITMAP_UNION), BITMAP),
                exact(new Cardinality(AggregateKind.BITMAP_INTERSECT), BITMAP),
                exact(new Cardinality(AggregateKind.BITMAP_XOR), BITMAP),
                exact(new Cardinality(AggregateKind.BITMAP_OF_BITS), INTEGER),
                exact(new Cardinality(formula), BITMAP, TAG),
                exact(AggregateKind.HLL_UNION, SKETCH),
                exact(AggregateKind.HLL_OF, TEXT),
                exact(new Cardinality(AggregateKind.HLL_UNION), SKETCH),
                exact(new Cardinality(AggregateKind.HLL_OF), INTEGER),
                exact(new Percentiles(List.of(0.3), false, Percentiles.EXACT), REAL),
                exact(new Percentiles(List.of(0.9, 0.0), true, Percentiles.EXACT), REAL),
                exact(new ValueList(ValueList.Kind.ARRAY_AGG, Integer.MAX_VALUE), INTEGER),
                exact(new ValueList(ValueList.Kind.COLLECT_SET, 40), TEXT),
                exact(new Concatenation(true), TEXT, TEXT, TEXT),
                exact(new TopValues(3), TEXT),
                exact(new Funnel(50, Funnel.Mode.FIXED, 2), INTEGER, TAG));
    }

    private static AggregateCase exact(Aggregation aggregation, Argument... arguments) {
        return new AggregateCase(aggregation, false, List.of(arguments));
    }

    private static AggregateCase rounded(Aggregation aggregation, Argument... arguments) {
        return new AggregateCase(aggregation, true, List.of(arguments));
    }

    public List<ColumnType> types() {
        return arguments.stream().map(AggregateCase::typeOf).toList();
    }

    public Accumulator accumulator() {
        return aggregation.accumulator(types());
    }

    public Block rows(Random random, int rows) {
        return new Block(
                rows,
                arguments.stream()
                        .map(argument -> column(argument, random, rows))
                        .toArray(Column[]::new));
    }

    public List<String> text(Column results) {
        return RandomBlocks.rows(new Block(results.size(), results)).stream()
                .map(row -> row.substring(1, row.length() - 1))
                .map(
                        cell ->
                                rounds && !cell.equals("NULL")
                                        ? "%.5e"
                                                .formatted(
                                                        1
                                                                + longBitsToDouble(
                                                                                Long.parseLong(
                                                                                        cell))
                                                                        * Math.PI)
                                        : cell)
                .toList();
    }

    private static ColumnType typeOf(Argument argument) {
        return switch (argument) {
            case INTEGER, TAG -> ColumnType.INTEGER;
            case REAL -> ColumnType.DOUBLE;
            default -> ColumnType.BYTES;
        };
    }

    private static Column column(Argument argument, Random random, int rows) {
        ColumnBuilder builder = ColumnBuilder.of(typeOf(argument));
        for (int row = 0; row < rows; row++) {
            if (random.nextInt(9) == 0) {
                builder.appendNull();
            } else if (builder instanceof BytesColumnBuilder bytes) {
                bytes.append(bytesOf(argument, random));
            } else {
                ((LongColumnBuilder) builder)
                        .append(
                                switch (argument) {
                                    case TAG -> random.nextInt(3);
                                    case REAL -> doubleToRawLongBits(random.nextInt(500) / 4.0 + 1);
                                    default -> random.nextInt(900) - 100;
                                });
            }
        }
        return builder.build();
    }

    /** Mostly tiny sets, and at times one that is dense, or too large for a sketch to be exact. */
    private static byte[] bytesOf(Argument argument, Random random) {
        if (argument == TEXT) {
            return Integer.toString(random.nextInt(1 + random.nextInt(400)), 5).getBytes(UTF_8);
        }
        long[] members =
                random.nextInt(120) == 0
                        ? random.longs(12_000, -500, 20_000).toArray()
                        : random.longs(random.nextInt(4), 0, 300).toArray();
        if (argument == BITMAP) {
            return Bitmap64.of(members).or(Bitmap64.of(1L << 40)).toBytes();
        }
        Hll sketch = new Hll();
        Arrays.stream(members).map(new HllHash()::ofInteger).forEach(sketch::add);
        return sketch.toBytes();
    }
}
