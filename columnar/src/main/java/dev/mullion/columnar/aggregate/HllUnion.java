package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.bitmap.HllHash;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;

/** The union of sketches, or the sketch of integers or strings. */
final class HllUnion extends UnionSlots<Hll> {
    private final boolean takesSketches;
    private final HllHash hash = new HllHash();

    HllUnion(AggregateKind kind) {
        takesSketches = kind == AggregateKind.HLL_UNION;
    }

    @Override
    Hll empty() {
        return new Hll();
    }

    @Override
    void addRow(Hll state, Block arguments, int row) {
        if (takesSketches) {
            BytesColumn sketches = (BytesColumn) arguments.column(0);
            state.addEncoded(sketches.data(), sketches.start(row), sketches.length(row));
        } else {
            state.add(hash.of(arguments.column(0), row));
        }
    }
}
