package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.bitmap.GrowingUnion;

/** An accumulator whose slot is a {@link GrowingUnion}. */
abstract class UnionSlots<U extends GrowingUnion<U>> extends SetSlots<U> {
    @Override
    final void mergeState(U state, U other) {
        state.addAll(other);
    }

    @Override
    final byte[] saveState(U state) {
        return state.toBytes();
    }

    @Override
    final void restoreState(U state, byte[] data, int start, int length) {
        state.addEncoded(data, start, length);
    }

    @Override
    final long sizeOf(U state) {
        return state.byteSize();
    }

    @Override
    final long cardinality(U state) {
        return state.cardinality();
    }
}
