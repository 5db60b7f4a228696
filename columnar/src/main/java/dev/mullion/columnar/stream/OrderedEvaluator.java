package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.window.PartitionKernels;
import dev.mullion.columnar.window.WindowPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Evaluates a window that is ordered by time. The kernels run over the rows that a partition has
 * kept and its new ones, and each row is put out once, when its frames are closed.
 */
final class OrderedEvaluator implements Batch.Evaluator {
    private final StreamPlan plan;
    private final PartitionKernels kernels;
    private final List<CallReach> reaches = new ArrayList<>();
    private final List<RunningCall> calls = new ArrayList<>();
    private final BlockCodec codec = new BlockCodec();
    private final int[] operands;
    private final int[] passed;

    /** Where each call's columns start in the carried row, and where the last call's end. */
    private final int[] carriedStarts;

    private final byte[] blank;

    OrderedEvaluator(StreamPlan plan) {
        this.plan = plan;
        WindowPlan window = plan.window();
        kernels = new PartitionKernels(window);
        operands = plan.operands().stream().mapToInt(column -> column).toArray();
        passed = window.passed().stream().mapToInt(column -> column).toArray();
        carriedStarts = new int[window.calls().size() + 1];
        List<Block> blanks = new ArrayList<>();
        for (int call = 0; call < window.calls().size(); call++) {
            reaches.add(new CallReach(plan, window.calls().get(call)));
            calls.add(RunningCall.of(window, kernels, call));
            blanks.add(calls.get(call).blank());
            carriedStarts[call + 1] = carriedStarts[call] + blanks.get(call).width();
        }
        blank = carriedStarts[calls.size()] == 0 ? Held.NO_BYTES : codec.encode(sideBySide(blanks));
    }

    @Override
    public List<Held> evaluate(Batch batch, Changes out) {
        Block open =
                batch.decode(Held::waiting, codec)
                        .map(waiting -> Block.concat(List.of(waiting, batch.fresh())))
                        .orElse(batch.fresh());
        boolean ends = batch.closed() == StreamPlan.NEVER;
        if (ends && open.rows() == 0) {
            return Collections.nCopies(batch.partitions(), Held.NOTHING);
        }
        int[] partitionOfRow = batch.partitionOfRow();
        int pastRows = partitionOfRow.length - open.rows();
        Timeline line =
                new Timeline(
                        kernels.sort(operandsOf(batch, open), partitionOfRow),
                        plan.timeColumn(),
                        batch,
                        batch.starts(partitionOfRow));
        if (!ends) {
            holdBack(line);
        }
        line.settle();
        restore(batch);
        if (line.emitted().length > 0) {
            List<Block> parts = new ArrayList<>();
            parts.add(open.project(passed).gather(openRows(line, line.emitted(), pastRows)));
            calls.forEach(call -> parts.add(new Block(line.emitted().length, call.evaluate(line))));
            out.insert(sideBySide(parts));
        }
        return ends
                ? Collections.nCopies(batch.partitions(), Held.NOTHING)
                : keep(batch, line, open, pastRows);
    }

    /** Past rows have only the operands. The other columns are never read, and stay empty. */
    private Block operandsOf(Batch batch, Block open) {
        Block rows =
                batch.decode(Held::past, codec)
                        .map(past -> Block.concat(List.of(past, open.project(operands))))
                        .orElse(open.project(operands));
        Column[] columns = plan.noRows().columns();
        for (int i = 0; i < operands.length; i++) {
            columns[operands[i]] = rows.column(i);
        }
        return new Block(rows.rows(), columns);
    }

    private void holdBack(Timeline line) {
        reaches.forEach(reach -> reach.waitForRows(line));
        for (int p = 0; p < line.partitions() && plan.timeout() != StreamPlan.NEVER; p++) {
            while (line.readyEnds[p] < line.end(p)) {
                long deadline = line.times[line.readyEnds[p]] + plan.timeout();
                if (deadline > line.closed) {
                    line.readyTimes[p] = deadline;
                    break;
                }
                line.readyEnds[p]++;
            }
        }
        reaches.forEach(reach -> reach.waitForTime(line));
    }

    private void restore(Batch batch) {
        batch.decode(held -> held.carried().length == 0 ? blank : held.carried(), codec)
                .ifPresent(
                        carried -> {
                            for (int call = 0; call < calls.size(); call++) {
                                int[] own =
                                        Columns.sequence(
                                                carriedStarts[call], carriedStarts[call + 1]);
                                calls.get(call).restore(carried.project(own));
                            }
                        });
    }

    private List<Held> keep(Batch batch, Timeline line, Block open, int pastRows) {
        reaches.forEach(reach -> reach.keepFrame(line));
        reaches.forEach(reach -> reach.keepPicked(line));
        calls.forEach(call -> call.keep(line));
        Block carried = sideBySide(calls.stream().map(call -> call.carry(line)).toList());

        Ints kept = new Ints();
        Ints held = new Ints();
        int[] keptStarts = new int[line.partitions() + 1];
        for (int p = 0; p < line.partitions(); p++) {
            for (int position = line.starts[p]; position < line.readyEnds[p]; position++) {
                if (line.isKept(p, position)) {
                    kept.add(position);
                }
            }
            keptStarts[p + 1] = kept.size();
            for (int position = line.readyEnds[p]; position < line.end(p); position++) {
                held.add(position);
            }
        }
        Block past = line.sorted.columns(plan.operands()).gather(kept.toArray());
        Block waiting = open.gather(openRows(line, held.toArray(), pastRows));

        List<Held> partitions = new ArrayList<>(line.partitions());
        for (int p = 0, from = 0; p < line.partitions(); p++) {
            int waitingRows = line.end(p) - line.readyEnds[p];
            Held next =
                    new Held(
                            keptStarts[p + 1] - keptStarts[p],
                            encode(past, keptStarts[p], keptStarts[p + 1]),
                            waitingRows,
                            encode(waiting, from, from + waitingRows),
                            encode(carried, p, p + 1),
                            waitingRows == 0 ? StreamPlan.NEVER : line.times[line.readyEnds[p]],
                            wakeTime(
                                    line,
                                    p,
                                    batch.held().get(p).wakeTime(),
                                    keptStarts[p + 1] > keptStarts[p]));
            plan.checkSize(
                    next.rows(),
                    Math.max(next.bytes(), (long) Long.BYTES * operands.length * next.rows()));
            partitions.add(next);
            from += waitingRows;
        }
        return partitions;
    }

    /** A timer that is set and not too late stays, which saves setting one for every batch. */
    private long wakeTime(Timeline line, int p, long set, boolean keepsRows) {
        long wanted = line.readyTimes[p];
        if (line.readyEnds[p] == line.end(p)) {
            if (!keepsRows || blank.length > 0 || line.expiries[p] == StreamPlan.NEVER) {
                return Held.NO_WAKE;
            }
            wanted = line.expiries[p];
        }
        return set > line.closed && set <= wanted ? set : wanted;
    }

    private byte[] encode(Block rows, int from, int to) {
        return from == to || rows.width() == 0 ? Held.NO_BYTES : codec.encode(rows, from, to);
    }

    /** Where the rows at some positions are among the waiting and the new ones. */
    private static int[] openRows(Timeline line, int[] positions, int pastRows) {
        int[] rows = Ints.pick(line.sorted.rows(), positions);
        for (int i = 0; i < rows.length; i++) {
            rows[i] -= pastRows;
        }
        return rows;
    }

    private static Block sideBySide(List<Block> parts) {
        return new Block(
                parts.get(0).rows(),
                parts.stream()
                        .flatMap(part -> Arrays.stream(part.columns()))
                        .toArray(Column[]::new));
    }
}
