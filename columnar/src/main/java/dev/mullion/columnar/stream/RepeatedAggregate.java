package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.columnar.window.AggregateInput;
import dev.mullion.columnar.window.Frame;
import dev.mullion.columnar.window.WindowCall;
import dev.mullion.columnar.window.WindowPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An aggregate that is fed its frame's rows anew. With no start it keeps all that pass its FILTER,
 * or one of each value.
 */
final class RepeatedAggregate implements RunningCall {
    private final int call;
    private final AggregateInput input;
    private final Frame frame;
    private final boolean distinct;
    private final List<Integer> columns = new ArrayList<>();
    private final List<SortKey> keys = new ArrayList<>();

    RepeatedAggregate(
            WindowPlan plan, int call, AggregateInput input, Frame frame, boolean distinct) {
        this.input = input;
        this.frame = frame;
        this.call = call;
        this.distinct = distinct;
        columns.addAll(input.arguments());
        if (input.filter() != WindowCall.NO_COLUMN) {
            columns.add(input.filter());
        }
        columns.forEach(
                column -> keys.add(SortKey.ascending(keys.size(), plan.types().get(column))));
        keys.add(SortKey.ascending(keys.size(), ColumnType.INTEGER));
    }

    @Override
    public Column evaluate(Timeline line) {
        return line.sorted.evaluate(call, frame, line.emitted());
    }

    @Override
    public void keep(Timeline line) {
        if (!RunningCall.hasNoStart(frame)) {
            return;
        }
        boolean[] filteredOut = line.sorted.filteredOut(input);
        long[] partitions = new long[line.times.length];
        for (int p = 0; p < line.partitions(); p++) {
            line.keepFrom(p, distinct || filteredOut != null ? line.readyEnds[p] : line.starts[p]);
            Arrays.fill(partitions, line.starts[p], line.end(p), p);
        }
        if (distinct) {
            Column[] values = Arrays.copyOf(line.sorted.columns(columns).columns(), keys.size());
            values[columns.size()] = new LongColumn(partitions, null);
            int[] ids = new KeyTable(keys).idsOf(new Block(partitions.length, values));
            // Ids count up in order of first appearance.
            for (int position = 0, seen = 0; position < ids.length; position++) {
                if (ids[position] == seen) {
                    line.singled[position] |= filteredOut == null || !filteredOut[position];
                    seen++;
                }
            }
        } else if (filteredOut != null) {
            for (int position = 0; position < filteredOut.length; position++) {
                line.singled[position] |= !filteredOut[position];
            }
        }
    }
}
