package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Ints;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.Ordering;
import dev.mullion.columnar.sort.SortKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan's kernels, for a caller that keeps partitions from one evaluation to the next. An instance
 * belongs to one thread.
 */
public final class PartitionKernels {
    private final WindowPlan plan;
    private final List<WindowKernel> kernels;
    private final Map<FrameAggregate, SlidingMerger> mergers = new HashMap<>();
    private final BlockSorter sorter = new BlockSorter();

    public PartitionKernels(WindowPlan plan) {
        this.plan = plan;
        kernels = plan.calls().stream().map(call -> call.kernel(plan)).toList();
    }

    /** Whether the call is an aggregate with small partial results, which merge in any order. */
    public boolean merges(int call) {
        return kernels.get(call) instanceof MergingKernel;
    }

    /** Sorts by the given partition numbers, then by the plan's order. Ties keep their order. */
    public Sorted sort(Block rows, int[] partitionOfRow) {
        long[] numbers = new long[rows.rows()];
        for (int row = 0; row < numbers.length; row++) {
            numbers[row] = partitionOfRow[row];
        }
        Column[] columns = Arrays.copyOf(rows.columns(), rows.width() + 1);
        columns[rows.width()] = new LongColumn(numbers, null);
        List<SortKey> partition = List.of(SortKey.ascending(rows.width(), ColumnType.INTEGER));
        return new Sorted(
                rows, sorter.sort(new Block(rows.rows(), columns), partition, plan.order()));
    }

    /** Feeds rows one at a time to the accumulator's only slot. */
    public static RowAggregator feeding(Accumulator accumulator) {
        return new GrowingRows(accumulator);
    }

    /** Whole partitions in order. Rows are addressed by position, and ends are exclusive. */
    public final class Sorted {
        private final Ordering ordering;
        private final Chunk chunk;
        private final ChunkView view;

        private Sorted(Block rows, Ordering ordering) {
            this.ordering = ordering;
            chunk = Chunk.ofPartitions(plan, rows, ordering);
            view = new ChunkView(plan, new SortedRows(chunk), 0);
        }

        /** The input row at each position. */
        public int[] rows() {
            return ordering.rows();
        }

        /** Whether the row at a position is the first of its peers. */
        public boolean startsPeers(int position) {
            return ordering.peerStarts()[position];
        }

        public Column column(int column) {
            return chunk.column(column);
        }

        public Block columns(List<Integer> columns) {
            return chunk.columns(columns);
        }

        /** The arguments as an accumulator takes them: NULL where FILTER leaves a row out. */
        public Block arguments(AggregateInput input) {
            return input.block(chunk);
        }

        /** Flags the rows that FILTER leaves out, or is null without one. */
        public boolean @Nullable [] filteredOut(AggregateInput input) {
            return input.filteredOut(chunk);
        }

        /** Where each row's frame ends, if it excludes nothing. */
        public int[] frameEnds(Frame frame) {
            return view.spans(frame).get(0).ends();
        }

        /** The call's value at every position. */
        public Column evaluate(int call) {
            return kernels.get(call).evaluate(view);
        }

        /**
         * The call's value at some ascending positions. No work goes into the other rows' frames.
         */
        public Column evaluate(int call, Frame frame, int[] positions) {
            ChunkView own = new ChunkView(plan, view.rows(), 0);
            for (Spans spans : own.spans(frame)) {
                lend(spans.starts(), positions);
                lend(spans.ends(), positions);
            }
            return kernels.get(call).evaluate(own).gather(positions);
        }

        /** Merges the frames of some ascending positions into one slot each. */
        public void mergeFrames(int call, int[] positions, Accumulator results) {
            FrameAggregate aggregate = (FrameAggregate) plan.calls().get(call);
            SlidingMerger merger =
                    mergers.computeIfAbsent(aggregate, PartitionKernels.this::mergerOf);
            for (Spans all : view.spans(aggregate.frame())) {
                Spans some =
                        new Spans(
                                Ints.pick(all.starts(), positions),
                                Ints.pick(all.ends(), positions));
                merger.merge(arguments(aggregate.input()), 0, some, results);
            }
        }

        /**
         * Gives every other row the bound of a wanted one. Rows with the same frame share a result.
         */
        private static void lend(int[] bounds, int[] wanted) {
            int from = 0;
            for (int position : wanted) {
                Arrays.fill(bounds, from, position, bounds[position]);
                from = position + 1;
            }
            Arrays.fill(bounds, from, bounds.length, bounds[from - 1]);
        }
    }

    public Accumulator accumulatorOf(FrameAggregate call) {
        return call.aggregation()
                .accumulator(call.input().arguments().stream().map(plan.types()::get).toList());
    }

    private SlidingMerger mergerOf(FrameAggregate call) {
        return new SlidingMerger(() -> accumulatorOf(call));
    }
}
