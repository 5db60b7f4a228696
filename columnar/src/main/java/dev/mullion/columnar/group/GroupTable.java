package dev.mullion.columnar.group;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups and their partial results, on the heap. */
final class GroupTable {
    private static final int PIECE_ROWS = 8192;
    private static final long PIECE_BYTES = 2 << 20;

    private final Grouping grouping;
    private final KeyTable keys;

    /** Each is made when a feed first needs it. */
    private final @Nullable Accumulator[] accumulators;

    GroupTable(Grouping grouping, int expectedGroups) {
        this.grouping = grouping;
        keys = new KeyTable(grouping.leadingKeys()).expecting(expectedGroups);
        accumulators = new Accumulator[grouping.calls().size()];
    }

    int size() {
        return keys.size();
    }

    long byteSize() {
        long bytes = keys.byteSize();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator == null ? 0 : accumulator.byteSize();
        }
        return bytes;
    }

    void addRows(Feed feed, Block rows) {
        if (grouping.keys().isEmpty()) {
            addToOnlyGroup(feed, rows);
            return;
        }
        int[] groups = keys.idsOf(rows);
        for (int index : feed.calls()) {
            GroupCall call = grouping.calls().get(index);
            Block arguments = rows.project(feed.positionsOf(call.arguments()));
            if (call.filter() < 0) {
                accumulator(index).add(groups, arguments);
            } else {
                int[] passed = passedRows(feed, call, rows);
                accumulator(index)
                        .add(
                                Arrays.stream(passed).map(row -> groups[row]).toArray(),
                                arguments.gather(passed));
            }
        }
    }

    private void addToOnlyGroup(Feed feed, Block rows) {
        keys.idsOf(new Block(1));
        for (int index : feed.calls()) {
            GroupCall call = grouping.calls().get(index);
            Block arguments = rows.project(feed.positionsOf(call.arguments()));
            accumulator(index)
                    .addToFirst(
                            call.filter() < 0
                                    ? arguments
                                    : arguments.gather(passedRows(feed, call, rows)));
        }
    }

    /** Merges what {@link #emitStates} of another table has given for the same feed. */
    void addStates(Feed feed, Block states) {
        int[] groups = keys.idsOf(states);
        int[] rows = Columns.sequence(0, states.rows());
        int column = grouping.keys().size();
        for (int index : feed.calls()) {
            Accumulator saved = newAccumulator(index);
            int width = saved.save().width();
            saved.restore(states.project(Columns.sequence(column, column + width)));
            accumulator(index).merge(groups, saved, rows, rows.length);
            column += width;
        }
    }

    /** The keys and the partial results of a feed's calls. */
    void emitStates(Feed feed, Consumer<Block> out) {
        emit(feed.calls(), (call, slots) -> List.of(slots.save().columns()), out);
    }

    /** The keys and the results of all calls. With no keys there is one group, even of no rows. */
    void emitResults(Consumer<Block> out) {
        if (grouping.keys().isEmpty()) {
            keys.idsOf(new Block(1));
        }
        emit(
                IntStream.range(0, accumulators.length).boxed().toList(),
                (call, slots) -> List.of(result(call, slots)),
                out);
    }

    private void emit(
            List<Integer> calls,
            BiFunction<GroupCall, Accumulator, List<Column>> columnsOf,
            Consumer<Block> out) {
        int step = (int) Math.max(1, Math.min(PIECE_ROWS, PIECE_BYTES * size() / byteSize()));
        for (int from = 0; from < size(); from += step) {
            int to = Math.min(size(), from + step);
            List<Column> columns = new ArrayList<>(List.of(keys.keys(from, to).columns()));
            for (int index : calls) {
                columns.addAll(
                        columnsOf.apply(grouping.calls().get(index), slice(index, from, to)));
            }
            out.accept(new Block(to - from, columns.toArray(Column[]::new)));
        }
    }

    private Accumulator slice(int index, int from, int to) {
        if (to - from == size()) {
            return accumulator(index);
        }
        Accumulator slice = newAccumulator(index);
        slice.grow(to - from);
        slice.merge(
                Columns.sequence(0, to - from),
                accumulator(index),
                Columns.sequence(from, to),
                to - from);
        return slice;
    }

    /** With a slot for every group. */
    private Accumulator accumulator(int index) {
        Accumulator accumulator = accumulators[index];
        if (accumulator == null) {
            accumulator = newAccumulator(index);
            accumulators[index] = accumulator;
        }
        accumulator.grow(size());
        return accumulator;
    }

    private Accumulator newAccumulator(int index) {
        GroupCall call = grouping.calls().get(index);
        Accumulator accumulator =
                call.aggregation()
                        .accumulator(call.arguments().stream().map(grouping.types()::get).toList());
        accumulator.reset(0);
        return accumulator;
    }

    private static Column result(GroupCall call, Accumulator slots) {
        Column result = slots.finish();
        if (!call.zeroIfEmpty()) {
            return result;
        }
        long[] values = new long[result.size()];
        Arrays.setAll(values, row -> result.isNull(row) ? 0 : ((LongColumn) result).values()[row]);
        return new LongColumn(values, null);
    }

    private static int[] passedRows(Feed feed, GroupCall call, Block block) {
        LongColumn flags = (LongColumn) block.column(feed.columns().indexOf(call.filter()));
        long[] values = flags.values();
        int[] rows = new int[values.length];
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += flags.isNull(row) ? 0 : (int) values[row];
        }
        return Arrays.copyOf(rows, count);
    }
}
