package dev.mullion.columnar.stream;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.window.AggregateInput;
import dev.mullion.columnar.window.FrameAggregate;
import java.util.function.Supplier;

/**
 * An aggregate with small partial results. Without a start, it carries that of the dropped rows.
 */
final class MergedAggregate implements RunningCall {
    private final int call;
    private final AggregateInput input;
    private final boolean carries;
    private final Accumulator results;
    private final Accumulator dropped;

    MergedAggregate(int call, FrameAggregate aggregate, Supplier<Accumulator> accumulators) {
        this.call = call;
        input = aggregate.input();
        carries = RunningCall.hasNoStart(aggregate.frame());
        results = accumulators.get();
        dropped = accumulators.get();
    }

    @Override
    public Block blank() {
        dropped.reset(1);
        return carries ? dropped.save() : RunningCall.super.blank();
    }

    @Override
    public void restore(Block carried) {
        if (carries) {
            dropped.restore(carried);
        }
    }

    @Override
    public Column evaluate(Timeline line) {
        int rows = line.emitted().length;
        results.reset(rows);
        if (carries) {
            results.merge(Columns.sequence(0, rows), dropped, line.partitionOfEmitted(), rows);
        }
        line.sorted.mergeFrames(call, line.emitted(), results);
        return results.finish();
    }

    @Override
    public Block carry(Timeline line) {
        if (!carries) {
            return RunningCall.super.carry(line);
        }
        Ints positions = new Ints();
        Ints partitions = new Ints();
        for (int p = 0; p < line.partitions(); p++) {
            for (int position = line.starts[p]; position < line.keptStarts[p]; position++) {
                if (!line.singled[position]) {
                    positions.add(position);
                    partitions.add(p);
                }
            }
        }
        dropped.add(partitions.toArray(), line.sorted.arguments(input).gather(positions.toArray()));
        return dropped.save();
    }
}
