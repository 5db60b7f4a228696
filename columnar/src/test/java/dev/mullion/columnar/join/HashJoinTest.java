package dev.mullion.columnar.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.HeapStore;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The join agrees with a nested loop, whichever side is built and however little memory it has. */
class HashJoinTest {
    /** The key, then the row's number. */
    private static final List<ColumnType> TYPES = List.of(ColumnType.INTEGER, ColumnType.INTEGER);

    private static final long[] FIRST_KEYS = {-20, Long.MIN_VALUE, Long.MAX_VALUE - 30};
    private static final long[] KEY_STEPS = {0, 1, 3, 1L << 61, 1_000_003};
    private static final int INPUT_ROWS = 17;

    @ParameterizedTest
    @EnumSource(JoinKind.class)
    void agreesWithANestedLoop(JoinKind kind) {
        Random random = new Random(kind.name().hashCode());
        for (int round = 0; round < 600; round++) {
            long first = FIRST_KEYS[random.nextInt(FIRST_KEYS.length)];
            long step = KEY_STEPS[random.nextInt(KEY_STEPS.length)];
            Block left = rows(random, first, step);
            Block right = rows(random, first, step);
            JoinShape shape = shape(kind, random.nextBoolean());
            PairCondition condition = random.nextBoolean() ? new NumbersFit() : null;
            long memory = random.nextBoolean() ? 1 << 20 : 1000;
            Side built = random.nextBoolean() ? Side.LEFT : Side.RIGHT;

            List<String> actual = new ArrayList<>();
            for (Block block : join(shape, condition, memory, built, left, right)) {
                IntStream.range(0, block.rows()).forEach(row -> actual.add(text(block, row)));
            }

            assertThat(actual.stream().sorted().toList())
                    .as("round %d", round)
                    .isEqualTo(loop(shape, condition, left, right).stream().sorted().toList());
        }
    }

    @Test
    void manyPartnersComeInSmallBlocks() {
        Block same = numbered(new long[1000], null);

        List<Block> pairs =
                join(shape(JoinKind.INNER, false), null, 1 << 20, Side.LEFT, same, same);

        assertThat(pairs.stream().mapToInt(Block::rows).sum()).isEqualTo(1_000_000);
        assertThat(pairs).allMatch(block -> block.rows() <= JoinOutput.BLOCK_ROWS);
    }

    private static List<Block> join(
            JoinShape shape,
            @Nullable PairCondition condition,
            long memory,
            Side built,
            Block left,
            Block right) {
        List<Block> output = new ArrayList<>();
        HashJoin join = new HashJoin(shape, condition, new JoinMemory(memory), new HeapStore());
        try (var table = join.build(built, inBlocks(built.pick(left, right)), output::add)) {
            table.probe(inBlocks(built.pick(right, left)), output::add);
        }
        return output;
    }

    private static List<String> loop(
            JoinShape shape, @Nullable PairCondition condition, Block left, Block right) {
        JoinKind kind = shape.kind();
        List<String> rows = new ArrayList<>();
        boolean[] rightMatched = new boolean[right.rows()];
        for (int l = 0; l < left.rows(); l++) {
            boolean matched = false;
            for (int r = 0; r < right.rows(); r++) {
                if (cell(left, 0, l).equals(cell(right, 0, r))
                        && (shape.keys().get(0).nullSafe() || !left.column(0).isNull(l))
                        && (condition == null || NumbersFit.fit(l, r))) {
                    matched = true;
                    rightMatched[r] = true;
                    rows.addAll(
                            kind.givesPairs()
                                    ? List.of(text(left, l) + text(right, r))
                                    : List.of());
                }
            }
            if (matched ? kind == JoinKind.SEMI : kind == JoinKind.ANTI) {
                rows.add(text(left, l));
            } else if (!matched && (kind == JoinKind.LEFT || kind == JoinKind.FULL)) {
                rows.add(text(left, l) + "NULL NULL ");
            }
        }
        for (int r = 0; r < right.rows(); r++) {
            if (!rightMatched[r] && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
                rows.add("NULL NULL " + text(right, r));
            }
        }
        return rows;
    }

    private static JoinShape shape(JoinKind kind, boolean nullSafe) {
        return new JoinShape(kind, TYPES, TYPES, List.of(new JoinShape.Key(0, 0, nullSafe)));
    }

    /**
     * Keys that are random, in ascending runs, or distinct in either order; beyond the largest long
     * they wrap.
     */
    private static Block rows(Random random, long first, long step) {
        int rows = random.nextInt(8) == 0 ? 0 : random.nextInt(90);
        int order = random.nextInt(3) - 1;
        long[] keys =
                LongStream.range(0, rows)
                        .map(
                                row ->
                                        first
                                                + step
                                                        * (order == 0
                                                                ? random.nextInt(40)
                                                                : 20 + order * row))
                        .toArray();
        for (int from = 0, run = 1 + random.nextInt(60);
                order == 0 && run > 20 && from < rows;
                from += run) {
            Arrays.sort(keys, from, Math.min(rows, from + run));
        }
        boolean[] nulls = new boolean[rows];
        IntStream.range(0, rows).forEach(row -> nulls[row] = random.nextInt(9) == 0);
        return numbered(keys, random.nextBoolean() ? nulls : null);
    }

    private static Block numbered(long[] keys, boolean @Nullable [] nulls) {
        return new Block(
                keys.length,
                new LongColumn(keys, nulls),
                new LongColumn(LongStream.range(0, keys.length).toArray(), null));
    }

    private static Rows inBlocks(Block rows) {
        return consumer -> {
            for (int from = 0; from < rows.rows(); from += INPUT_ROWS) {
                consumer.accept(rows.slice(from, Math.min(from + INPUT_ROWS, rows.rows())));
            }
        };
    }

    private static String text(Block block, int row) {
        StringBuilder text = new StringBuilder();
        IntStream.range(0, block.width()).forEach(column -> text.append(cell(block, column, row)));
        return text.toString();
    }

    private static String cell(Block block, int column, int row) {
        LongColumn values = (LongColumn) block.column(column);
        return (values.isNull(row) ? "NULL" : String.valueOf(values.values()[row])) + " ";
    }

    private static final class NumbersFit implements PairCondition {
        private long[] left = {};
        private long[] right = {};

        static boolean fit(long leftNumber, long rightNumber) {
            return leftNumber % 5 < rightNumber % 3;
        }

        @Override
        public void pointTo(Block leftRows, Block rightRows) {
            left = ((LongColumn) leftRows.column(1)).values();
            right = ((LongColumn) rightRows.column(1)).values();
        }

        @Override
        public boolean holds(int leftRow, int rightRow) {
            return fit(left[leftRow], right[rightRow]);
        }
    }
}
