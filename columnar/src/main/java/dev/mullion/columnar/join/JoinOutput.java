package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Assembles a join's rows into blocks of a bounded size. */
record JoinOutput(JoinShape shape, Consumer<Block> consumer) {
    static final int BLOCK_ROWS = 8192;

    /** Puts out each probe row beside the build row that is picked for it. */
    void pairs(Block probe, Side buildSide, Block build, int[] picks) {
        Column[] partners = new Column[build.width()];
        for (JoinShape.Key key : shape.keys()) {
            // Equal doubles may still differ, in the sign of zero.
            if (shape.type(key).kind() != ColumnType.Kind.DOUBLE) {
                partners[key.column(buildSide)] = probe.column(key.column(buildSide.other()));
            }
        }
        for (int column = 0; column < partners.length; column++) {
            if (partners[column] == null) {
                partners[column] = build.column(column).gather(picks, 0, probe.rows());
            }
        }
        sideBySide(buildSide.other(), probe, partners);
    }

    /** Puts out the rows of a tracked side that are wanted, once all their partners are known. */
    void settle(Side side, Block rows, IntPredicate matched) {
        boolean wanted = !shape.kind().keepsUnmatched(side);
        int[] picks = new int[Math.min(rows.rows(), BLOCK_ROWS)];
        for (int from = 0; from < rows.rows(); from += BLOCK_ROWS) {
            int count = 0;
            for (int row = from; row < Math.min(from + BLOCK_ROWS, rows.rows()); row++) {
                picks[count] = row;
                count += matched.test(row) == wanted ? 1 : 0;
            }
            if (count > 0) {
                alone(side, count == rows.rows() ? rows : rows.gather(picks, 0, count));
            }
        }
    }

    private void alone(Side side, Block rows) {
        if (shape.kind().givesPairs()) {
            sideBySide(
                    side,
                    rows,
                    shape.types(side.other()).stream()
                            .map(type -> Columns.allNull(type, rows.rows()))
                            .toArray(Column[]::new));
        } else {
            consumer.accept(rows);
        }
    }

    private void sideBySide(Side side, Block rows, Column[] others) {
        Column[] left = side.pick(rows.columns(), others);
        Column[] right = side.pick(others, rows.columns());
        Column[] all = Arrays.copyOf(left, left.length + right.length);
        System.arraycopy(right, 0, all, left.length, right.length);
        consumer.accept(new Block(rows.rows(), all));
    }
}
