package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.BitmapBuilder;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Unites the bitmaps of each tag, and then applies set operations to those unions. The arguments
 * are a bitmap and the number of its tag, from 0.
 *
 * @param steps in postfix order: a tag's number, or one of the operations
 */
public record TagFormula(int tags, List<Integer> steps) implements Aggregation {
    /** The operations, which are numbered down from -1. */
    static final String SIGNS = "&|^-";

    private static final int AND = -1;
    private static final int OR = -2;
    private static final int XOR = -3;

    /** The members that every tag has. */
    public static TagFormula intersection(int tags) {
        List<Integer> steps = new ArrayList<>(List.of(0));
        for (int tag = 1; tag < tags; tag++) {
            steps.addAll(List.of(tag, AND));
        }
        return new TagFormula(tags, List.copyOf(steps));
    }

    /** Whether the result has a member that just these tags have. */
    public boolean holds(IntPredicate tagHasIt) {
        boolean[] stack = new boolean[steps.size()];
        int size = 0;
        for (int step : steps) {
            if (step >= 0) {
                stack[size++] = tagHasIt.test(step);
                continue;
            }
            boolean right = stack[--size];
            boolean left = stack[size - 1];
            stack[size - 1] =
                    switch (step) {
                        case AND -> left && right;
                        case OR -> left || right;
                        case XOR -> left != right;
                        default -> left && !right;
                    };
        }
        return stack[0];
    }

    private Bitmap64 evaluate(BitmapBuilder[] unions) {
        Deque<Bitmap64> stack = new ArrayDeque<>();
        for (int step : steps) {
            if (step >= 0) {
                stack.push(unions[step].build());
                continue;
            }
            Bitmap64 right = stack.pop();
            Bitmap64 left = stack.pop();
            stack.push(
                    switch (step) {
                        case AND -> left.and(right);
                        case OR -> left.or(right);
                        case XOR -> left.xor(right);
                        default -> left.andNot(right);
                    });
        }
        return stack.pop();
    }

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return new Unions();
    }

    @Override
    public boolean ignoresRepeats() {
        return true;
    }

    @Override
    public String toString() {
        return steps.stream()
                .map(step -> step >= 0 ? step.toString() : String.valueOf(SIGNS.charAt(-1 - step)))
                .collect(Collectors.joining(" ", "BITMAP_FORMULA[", "]"));
    }

    private final class Unions extends SetSlots<BitmapBuilder[]> {
        @Override
        BitmapBuilder[] empty() {
            return Stream.generate(BitmapBuilder::new).limit(tags).toArray(BitmapBuilder[]::new);
        }

        @Override
        void addRow(BitmapBuilder[] state, Block arguments, int row) {
            BytesColumn bitmaps = (BytesColumn) arguments.column(0);
            int tag = (int) ((LongColumn) arguments.column(1)).values()[row];
            state[tag].addEncoded(bitmaps.data(), bitmaps.start(row), bitmaps.length(row));
        }

        @Override
        void mergeState(BitmapBuilder[] state, BitmapBuilder[] other) {
            for (int tag = 0; tag < tags; tag++) {
                state[tag].addAll(other[tag]);
            }
        }

        @Override
        byte[] saveState(BitmapBuilder[] state) {
            PackedRows unions = new PackedRows();
            Arrays.stream(state).forEach(union -> unions.appendBytes(union.toBytes()));
            return unions.toBytes();
        }

        @Override
        void restoreState(BitmapBuilder[] state, byte[] data, int start, int length) {
            BytesColumn unions =
                    (BytesColumn)
                            PackedRows.unpack(data, start, length, List.of(ColumnType.BYTES))
                                    .column(0);
            for (int tag = 0; tag < tags; tag++) {
                state[tag].addEncoded(unions.data(), unions.start(tag), unions.length(tag));
            }
        }

        @Override
        long sizeOf(BitmapBuilder[] state) {
            long bytes = 0;
            for (BitmapBuilder union : state) {
                bytes += union.byteSize();
            }
            return bytes;
        }

        @Override
        byte[] result(BitmapBuilder[] state) {
            return evaluate(state).toBytes();
        }

        @Override
        long cardinality(BitmapBuilder[] state) {
            return evaluate(state).cardinality();
        }
    }
}
