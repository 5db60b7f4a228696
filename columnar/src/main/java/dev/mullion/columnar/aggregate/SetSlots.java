package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Column;

/** An accumulator of bitmaps or sketches, which gives either their bytes or their sizes. */
abstract class SetSlots<S> extends ObjectSlots<S> {
    private boolean givesSizes;

    abstract long cardinality(S state);

    byte[] result(S state) {
        return saveState(state);
    }

    final Accumulator givingSizes() {
        givesSizes = true;
        return this;
    }

    @Override
    public final Column finish() {
        return givesSizes ? longsOf(this::cardinality) : bytesOf(this::result);
    }
}
