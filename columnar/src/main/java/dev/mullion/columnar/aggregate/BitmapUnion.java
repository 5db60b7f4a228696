package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.BitmapBuilder;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.LongColumn;

/** The union of bitmaps, or the bitmap of integers. */
final class BitmapUnion extends UnionSlots<BitmapBuilder> {
    private final boolean takesNegatives;

    BitmapUnion(AggregateKind kind) {
        takesNegatives = kind == AggregateKind.BITMAP_OF_BITS;
    }

    @Override
    BitmapBuilder empty() {
        return new BitmapBuilder();
    }

    @Override
    void addRow(BitmapBuilder state, Block arguments, int row) {
        if (arguments.column(0) instanceof BytesColumn bitmaps) {
            state.addEncoded(bitmaps.data(), bitmaps.start(row), bitmaps.length(row));
            return;
        }
        long member = ((LongColumn) arguments.column(0)).values()[row];
        if (member >= 0 || takesNegatives) {
            state.add(member);
        }
    }
}
