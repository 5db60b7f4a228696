package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.columnar.window.PartitionKernels;
import dev.mullion.columnar.window.WindowPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Evaluates changed partitions anew, and puts out the rows whose results differ. A partition holds
 * its rows in order, each with the results that were last put out, so ties keep their places.
 */
final class ChangelogEvaluator implements Batch.Evaluator {
    private final StreamPlan plan;
    private final PartitionKernels kernels;
    private final BlockCodec codec = new BlockCodec();
    private final int width;
    private final int[] inputs;
    private final int[] outputs;

    /** The columns by which a retraction finds its row. It cannot know when that arrived. */
    private final int[] compared;

    ChangelogEvaluator(StreamPlan plan) {
        this.plan = plan;
        WindowPlan window = plan.window();
        kernels = new PartitionKernels(window);
        width = window.inputWidth();
        inputs = Columns.sequence(0, width);
        outputs =
                IntStream.concat(
                                window.passed().stream().mapToInt(column -> column),
                                IntStream.range(width, width + window.calls().size()))
                        .toArray();
        compared = Ints.where(width, column -> !plan.clocks().contains(column));
    }

    @Override
    public List<Held> evaluate(Batch batch, Changes out) {
        Optional<Block> before = batch.decode(Held::past, codec);
        Block fresh = batch.fresh().project(inputs);
        Block all =
                before.map(rows -> Block.concat(List.of(rows.project(inputs), fresh)))
                        .orElse(fresh);
        int[] partitionOfRow = batch.partitionOfRow();
        int[] alive = Columns.sequence(0, all.rows());
        if (plan.retracts()) {
            alive = survivors(all, (LongColumn) batch.fresh().column(width), out);
            all = all.gather(alive);
            partitionOfRow = Ints.pick(partitionOfRow, alive);
        }
        if (alive.length == 0) {
            before.ifPresent(rows -> sendChanges(rows, rows.slice(0, 0), new int[0], out));
            return Collections.nCopies(batch.partitions(), Held.NOTHING);
        }
        int[] starts = batch.starts(partitionOfRow);
        checkSizes(starts, all.byteSize() / all.rows());

        PartitionKernels.Sorted sorted = kernels.sort(all, partitionOfRow);
        Column[] columns = new Column[width + plan.window().calls().size()];
        Arrays.setAll(
                columns,
                column -> column < width ? sorted.column(column) : sorted.evaluate(column - width));
        Block after = new Block(all.rows(), columns);
        sendChanges(
                before.orElseGet(() -> after.slice(0, 0)),
                after,
                Ints.pick(alive, sorted.rows()),
                out);
        return keep(after, starts);
    }

    /**
     * The rows that are left after the new rows' signs are applied. Of equal rows the oldest stay.
     */
    private int[] survivors(Block all, LongColumn signs, Changes out) {
        int oldRows = all.rows() - signs.size();
        IntPredicate comes = row -> row < oldRows || signs.values()[row - oldRows] > 0;
        int[] ids = SameRows.ids(all.project(compared));
        int[] counts = new int[ids.length];
        for (int row = 0; row < ids.length; row++) {
            counts[ids[row]] += comes.test(row) ? 1 : -1;
        }
        int unmatched = -Arrays.stream(counts).filter(count -> count < 0).sum();
        if (unmatched > 0) {
            out.unmatched(unmatched);
        }
        return Ints.where(ids.length, row -> comes.test(row) && counts[ids[row]]-- > 0);
    }

    private void checkSizes(int[] starts, long inputRowBytes) {
        long rowBytes = inputRowBytes + (long) Long.BYTES * plan.window().calls().size();
        for (int p = 0; p + 1 < starts.length; p++) {
            int rows = starts[p + 1] - starts[p];
            plan.checkSize(rows, rows * rowBytes);
        }
    }

    /** {@code origins} has, for each row of {@code after}, its row before, or a greater number. */
    private void sendChanges(Block before, Block after, int[] origins, Changes out) {
        RowOrder results = SameRows.order(after, width);
        Difference difference = new Difference();
        boolean[] stays = new boolean[before.rows()];
        for (int row = 0; row < after.rows(); row++) {
            int origin = origins[row];
            if (!isWanted(after, row)) {
                continue;
            }
            if (origin >= before.rows() || !isWanted(before, origin)) {
                difference.insert(row);
            } else {
                stays[origin] = true;
                if (results.compare(before, origin, after, row) != 0) {
                    difference.update(origin, row);
                }
            }
        }
        for (int row = 0; row < stays.length; row++) {
            if (!stays[row] && isWanted(before, row)) {
                difference.delete(row);
            }
        }
        difference.send(before.project(outputs), after.project(outputs), out);
    }

    private boolean isWanted(Block rows, int row) {
        StreamPlan.Limit limit = plan.limit();
        return limit == null
                || ((LongColumn) rows.column(width + limit.call())).values()[row] <= limit.rank();
    }

    /** A row beyond the limit can come back only if others are retracted. */
    private List<Held> keep(Block after, int[] starts) {
        List<Held> partitions = new ArrayList<>();
        for (int p = 0; p + 1 < starts.length; p++) {
            int end = starts[p + 1];
            while (!plan.retracts() && end > starts[p] && !isWanted(after, end - 1)) {
                end--;
            }
            partitions.add(
                    end == starts[p]
                            ? Held.NOTHING
                            : Held.ofRows(end - starts[p], codec.encode(after, starts[p], end)));
        }
        return partitions;
    }
}
