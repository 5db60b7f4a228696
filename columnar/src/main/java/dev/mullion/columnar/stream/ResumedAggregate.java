package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.window.AggregateInput;
import dev.mullion.columnar.window.Frame;
import java.util.Arrays;

/**
 * An aggregate from the partition's start with a large or foreign state. It carries that state, and
 * how far beyond the past rows it has been fed.
 */
final class ResumedAggregate implements RunningCall {
    private final Resumable aggregator;
    private final AggregateInput input;
    private final Frame frame;
    private byte[][] states = {};
    private long[] leads = {};

    ResumedAggregate(Resumable aggregator, AggregateInput input, Frame frame) {
        this.aggregator = aggregator;
        this.input = input;
        this.frame = frame;
    }

    @Override
    public Block blank() {
        states = new byte[][] {Held.NO_BYTES};
        leads = new long[1];
        return carried();
    }

    @Override
    public void restore(Block carried) {
        BytesColumn saved = (BytesColumn) carried.column(0);
        states = new byte[carried.rows()][];
        Arrays.setAll(
                states,
                p ->
                        Arrays.copyOfRange(
                                saved.data(), saved.start(p), saved.start(p) + saved.length(p)));
        leads = ((LongColumn) carried.column(1)).values();
    }

    @Override
    public Column evaluate(Timeline line) {
        Block arguments = line.sorted.columns(input.arguments());
        boolean[] filteredOut = line.sorted.filteredOut(input);
        int[] frameEnds = line.sorted.frameEnds(frame);
        int[] results = new int[line.emitted().length];
        int row = 0;
        int noted = 0;
        for (int p = 0; p < line.partitions(); p++) {
            if (line.readyEnds[p] == line.pastEnds[p]) {
                continue;
            }
            if (states[p].length == 0) {
                aggregator.clear();
            } else {
                aggregator.resume(states[p]);
            }
            int fed = (int) (line.pastEnds[p] + leads[p]);
            for (int position = line.pastEnds[p]; position < line.readyEnds[p]; position++) {
                if (position == line.pastEnds[p] || fed < frameEnds[position]) {
                    for (; fed < frameEnds[position]; fed++) {
                        if (filteredOut == null || !filteredOut[fed]) {
                            aggregator.add(arguments, fed);
                        }
                    }
                    aggregator.emit();
                    noted++;
                }
                results[row++] = noted - 1;
            }
            states[p] = aggregator.save();
            leads[p] = (long) fed - line.readyEnds[p];
        }
        return aggregator.finish().gather(results);
    }

    @Override
    public void keep(Timeline line) {
        for (int p = 0; p < line.partitions(); p++) {
            line.keepFrom(p, line.readyEnds[p] + leads[p]);
        }
    }

    @Override
    public Block carry(Timeline line) {
        return carried();
    }

    private Block carried() {
        BytesColumnBuilder saved = new BytesColumnBuilder();
        Arrays.stream(states).forEach(saved::append);
        return new Block(states.length, saved.build(), new LongColumn(leads, null));
    }
}
