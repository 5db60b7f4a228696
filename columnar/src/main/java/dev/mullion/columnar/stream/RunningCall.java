package dev.mullion.columnar.stream;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.Cardinality;
import dev.mullion.columnar.aggregate.Percentiles;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.window.AggregateInput;
import dev.mullion.columnar.window.ForeignAggregate;
import dev.mullion.columnar.window.Frame;
import dev.mullion.columnar.window.FrameAggregate;
import dev.mullion.columnar.window.PartitionKernels;
import dev.mullion.columnar.window.Ranking;
import dev.mullion.columnar.window.WindowCall;
import dev.mullion.columnar.window.WindowPlan;

/**
 * A call over partitions whose early rows are dropped. What it needs of them it carries, as one row
 * for each partition. The methods are called in this order for each {@link Timeline}.
 */
interface RunningCall {

    /** What a partition carries before its first row. It has no columns if nothing is carried. */
    default Block blank() {
        return new Block(1);
    }

    default void restore(Block carried) {}

    /** The values of the rows that are put out, if there are any. */
    Column evaluate(Timeline line);

    /** Keeps more rows than {@link CallReach} does. */
    default void keep(Timeline line) {}

    /** What each partition carries from now on. */
    default Block carry(Timeline line) {
        return new Block(line.partitions());
    }

    static RunningCall of(WindowPlan plan, PartitionKernels kernels, int index) {
        WindowCall call = plan.calls().get(index);
        if (call instanceof Ranking ranking) {
            return new ContinuedRank(index, ranking.kind());
        }
        if (call instanceof FrameAggregate own) {
            return aggregate(plan, kernels, index, own);
        }
        if (call instanceof ForeignAggregate foreign) {
            AggregateInput input = foreign.input();
            Frame frame = foreign.frame();
            return onlyGrows(frame)
                            && !input.distinct()
                            && foreign.factory().create() instanceof Resumable aggregator
                    ? new ResumedAggregate(aggregator, input, frame)
                    : new RepeatedAggregate(plan, index, input, frame, input.distinct());
        }
        return line -> line.sorted.evaluate(index).gather(line.emitted());
    }

    static boolean hasNoStart(Frame frame) {
        return frame.start().equals(Frame.Bound.UNBOUNDED);
    }

    /** Bitmaps of integers and percentiles have kernels that are much faster than their states. */
    private static RunningCall aggregate(
            WindowPlan plan, PartitionKernels kernels, int index, FrameAggregate call) {
        if (kernels.merges(index)) {
            return new MergedAggregate(index, call, () -> kernels.accumulatorOf(call));
        }
        Aggregation aggregation = call.aggregation();
        AggregateInput input = call.input();
        Aggregation set = aggregation instanceof Cardinality size ? size.of() : aggregation;
        boolean needsRows =
                set instanceof Percentiles
                        || set == AggregateKind.BITMAP_OF
                        || set == AggregateKind.BITMAP_OF_BITS
                        || (input.distinct() && !aggregation.ignoresRepeats());
        return onlyGrows(call.frame()) && !needsRows
                ? new ResumedAggregate(
                        Resumable.of(kernels.accumulatorOf(call)), input, call.frame())
                : new RepeatedAggregate(
                        plan,
                        index,
                        input,
                        call.frame(),
                        input.distinct() || aggregation.ignoresRepeats());
    }

    /** An end that is months away steps back where a month is short. */
    private static boolean onlyGrows(Frame frame) {
        return hasNoStart(frame)
                && frame.exclusion() == Frame.Exclusion.NO_OTHERS
                && frame.end().kind() != Frame.Bound.Kind.MONTHS;
    }
}
