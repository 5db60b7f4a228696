package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.bitmap.HllHash;
import dev.mullion.columnar.bitmap.SlidingHll;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.LongColumnBuilder;

/** The HLL aggregates over a frame that rows leave. */
final class SlidingSketches extends SlidingRows {
    private final boolean takesSketches;
    private final HllHash hash = new HllHash();
    private SlidingHll union = new SlidingHll();

    SlidingSketches(AggregateKind kind, boolean givesSizes) {
        super(givesSizes ? new LongColumnBuilder() : new BytesColumnBuilder());
        takesSketches = kind == AggregateKind.HLL_UNION;
    }

    @Override
    void forget() {
        union = new SlidingHll();
    }

    @Override
    void change(Block arguments, int row, int change) {
        if (takesSketches) {
            BytesColumn sketches = (BytesColumn) arguments.column(0);
            union.add(Hll.read(sketches.data(), sketches.start(row), sketches.length(row)), change);
        } else {
            union.add(hash.of(arguments.column(0), row), change);
        }
    }

    @Override
    void append(ColumnBuilder target, int rows) {
        if (target instanceof LongColumnBuilder sizes) {
            sizes.append(union.cardinality());
        } else {
            ((BytesColumnBuilder) target).append(union.toSketch().toBytes());
        }
    }
}
