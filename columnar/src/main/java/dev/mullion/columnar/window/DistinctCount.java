package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumnBuilder;

/** COUNT(DISTINCT …). */
final class DistinctCount implements DistinctRows.Values {
    private final LongColumnBuilder results = new LongColumnBuilder();
    private int count;

    @Override
    public void enter(int id, Chunk chunk, int row) {
        count++;
    }

    @Override
    public void leave(int id, Chunk chunk, int row) {
        count--;
    }

    @Override
    public void clear() {
        count = 0;
    }

    @Override
    public void emit() {
        results.append(count);
    }

    @Override
    public Column finish() {
        return results.build();
    }
}
