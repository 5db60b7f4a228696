package dev.mullion.columnar.aggregate;

import static java.lang.Double.longBitsToDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * However rows are divided, merged and saved, an accumulator gives what it does for all at once.
 */
class AccumulatorTest {
    private static final int GROUPS = 5;

    private final Random random = new Random(3);

    @ParameterizedTest
    @MethodSource("dev.mullion.columnar.aggregate.AggregateCase#all")
    void partsMergeIntoTheWhole(AggregateCase example) {
        Accumulator whole = example.accumulator();
        Accumulator merged = example.accumulator();
        whole.reset(0);
        merged.reset(GROUPS);
        BlockCodec codec = new BlockCodec();
        for (int part = 0; part < 8; part++) {
            Block rows = example.rows(random, random.nextInt(1 << random.nextInt(12)));
            // The last group stays empty.
            int[] slots = random.ints(rows.rows(), 0, GROUPS - 1).toArray();
            whole.grow(GROUPS);
            whole.add(slots, rows);
            Accumulator partial = example.accumulator();
            partial.reset(GROUPS);
            partial.add(slots, rows);
            if (random.nextBoolean()) {
                Block saved = codec.decode(codec.encode(partial.save()));
                partial = example.accumulator();
                partial.restore(saved);
            }
            List<String> before = example.text(partial.finish());
            merged.merge(Columns.sequence(0, GROUPS), partial, Columns.sequence(0, GROUPS), GROUPS);
            assertThat(example.text(partial.finish())).isEqualTo(before);
        }
        List<String> results = example.text(merged.finish());
        assertThat(results).isEqualTo(example.text(whole.finish()));
        assertThat(results.get(0)).isNotEqualTo("NULL");
        assertThat(results.get(GROUPS - 1))
                .isEqualTo(example.aggregation().equals(AggregateKind.COUNT) ? "0" : "NULL");
        assertThat(merged.byteSize()).isPositive();
    }

    @ParameterizedTest
    @MethodSource("dev.mullion.columnar.aggregate.AggregateCase#all")
    void addingToTheFirstSlotIsAdding(AggregateCase example) {
        Accumulator direct = example.accumulator();
        Accumulator general = example.accumulator();
        direct.reset(1);
        general.reset(1);
        for (int size : new int[] {0, 1, 300, 7}) {
            Block rows = example.rows(random, size);
            direct.addToFirst(rows);
            general.add(new int[size], rows);
            assertThat(example.text(direct.finish())).isEqualTo(example.text(general.finish()));
        }
    }

    @Test
    void sumsAreExactAtEveryMagnitude() {
        for (int bits = 0; bits < Long.SIZE; bits++) {
            for (long value : new long[] {(1L << bits) - 1, -1L << bits}) {
                long[] values = new long[1023];
                Arrays.fill(values, value);
                Block rows = new Block(values.length, longs(values));
                Accumulator sum = AggregateKind.WIDE_SUM.accumulator(List.of(ColumnType.INTEGER));
                sum.reset(1);
                sum.add(new int[values.length], rows);
                sum.addToFirst(rows);
                assertThat(Int128.read(((BytesColumn) sum.finish()).data(), 0))
                        .isEqualTo(BigInteger.valueOf(value).multiply(BigInteger.valueOf(2046)));
            }
        }
    }

    @Test
    void aWideSumMayPassBigintOnItsWay() {
        Column high = of(AggregateKind.WIDE_SUM, longs(Long.MAX_VALUE, Long.MAX_VALUE));
        Column low = of(AggregateKind.WIDE_SUM, longs(-Long.MAX_VALUE, -7));
        Column both = Columns.concat(List.of(high, low));
        assertThat(((LongColumn) of(AggregateKind.NARROW_SUM, both)).values())
                .containsExactly(Long.MAX_VALUE - 7);
        assertThatThrownBy(() -> of(AggregateKind.NARROW_SUM, high))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("18446744073709551614, which is beyond BIGINT");
    }

    @Test
    void sumsAndCountsGiveTheAverage() {
        LongColumn average = (LongColumn) of(new AverageOfSums(true), longs(10, 11), longs(4, 2));
        assertThat(longBitsToDouble(average.values()[0])).isEqualTo(3.5);
    }

    @Test
    void aDigestStaysSmallAndClose() {
        double[] values = random.doubles(400_000).map(x -> Math.exp(20 * x)).toArray();
        Digest merged = new Digest(2048);
        for (int from = 0; from < values.length; from += 50_000) {
            Digest part = new Digest(2048);
            Arrays.stream(values, from, from + 50_000).forEach(part::add);
            Digest moved = new Digest(2048);
            moved.restore(ByteBuffer.wrap(part.toBytes()).asDoubleBuffer());
            merged.addAll(moved);
        }
        Arrays.sort(values);
        assertThat(merged.count()).isEqualTo(values.length);
        assertThat(merged.byteSize()).isLessThan(200_000);
        for (int rank : new int[] {0, 40, 4000, 200_000, 396_000, 399_999}) {
            int found = Arrays.binarySearch(values, merged.ranked().applyAsDouble(rank));
            assertThat(found < 0 ? -1 - found : found)
                    .isCloseTo(
                            rank,
                            within(Math.min(200, Math.min(rank, values.length - 1 - rank) / 10)));
        }
    }

    @ParameterizedTest
    @EnumSource(Funnel.Mode.class)
    void aFunnelFindsTheLongestChain(Funnel.Mode mode) {
        for (int round = 0; round < 2000; round++) {
            // Each event is its time and then its bits, so that sorting orders them.
            long[] events =
                    random.longs(1 + random.nextInt(14), 0, 12)
                            .map(time -> time << 4 | random.nextInt(1 << random.nextInt(5)))
                            .toArray();
            LongColumn length =
                    (LongColumn)
                            of(
                                    new Funnel(6, mode, 4),
                                    longs(Arrays.stream(events).map(event -> event >> 4).toArray()),
                                    longs(
                                            Arrays.stream(events)
                                                    .map(event -> event & 15)
                                                    .toArray()));
            Arrays.sort(events);
            assertThat(length.values()[0])
                    .isEqualTo(
                            IntStream.range(0, events.length)
                                    .map(start -> chainFrom(events, start, mode))
                                    .max()
                                    .orElseThrow());
        }
    }

    private static int chainFrom(long[] events, int start, Funnel.Mode mode) {
        int taken = (int) events[start] & 1;
        long lastTime = events[start] >> 4;
        for (int i = start + 1;
                taken > 0
                        && taken < 4
                        && i < events.length
                        && (events[i] >> 4) - (events[start] >> 4) <= 6;
                i++) {
            if ((events[i] & (1L << taken)) != 0
                    && (mode != Funnel.Mode.INCREASE || events[i] >> 4 > lastTime)) {
                taken++;
                lastTime = events[i] >> 4;
            } else if (mode == Funnel.Mode.FIXED
                    || (mode == Funnel.Mode.DEDUPLICATION && events[i] % (1L << taken) != 0)) {
                break;
            }
        }
        return taken;
    }

    private static Column of(Aggregation aggregation, Column... arguments) {
        Accumulator accumulator =
                aggregation.accumulator(
                        Arrays.stream(arguments)
                                .map(
                                        column ->
                                                column instanceof LongColumn
                                                        ? ColumnType.INTEGER
                                                        : ColumnType.decimal(38, 0))
                                .toList());
        accumulator.reset(1);
        accumulator.add(new int[arguments[0].size()], new Block(arguments[0].size(), arguments));
        return accumulator.finish();
    }

    private static Column longs(long... values) {
        return new LongColumn(values, null);
    }
}
