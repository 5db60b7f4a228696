package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.block.ColumnType;
import java.util.function.Supplier;

/** One of our own aggregates over a frame. */
public record FrameAggregate(AggregateKind kind, AggregateInput input, Frame frame)
        implements WindowCall {
    @Override
    public Kernel kernel(WindowPlan plan) {
        int column = input.arguments().get(0);
        ColumnType type = plan.types().get(column);
        Supplier<Accumulator> accumulators = () -> kind.accumulator(type);
        if (!dropsRepeats()) {
            return new MergingKernel(this, plan.calls().indexOf(this), accumulators);
        }
        DistinctRows.Values values =
                kind == AggregateKind.COUNT
                        ? new DistinctCount()
                        : new DistinctFold(column, type, accumulators);
        return new WalkingKernel(
                frame, new DistinctRows(plan, input, chunk -> input.values(chunk).nulls(), values));
    }

    @Override
    public Reach reach(WindowPlan plan) {
        return dropsRepeats() ? Reach.IN_SEQUENCE : frame.reach();
    }

    private boolean dropsRepeats() {
        return input.distinct() && !kind.ignoresRepeats();
    }
}
