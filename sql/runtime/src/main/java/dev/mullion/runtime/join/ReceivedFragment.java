package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.join.Pile;
import java.util.function.Consumer;

/** Rows that other tasks have sent. */
record ReceivedFragment(int input, boolean isDivisible) implements Fragment {
    @Override
    public Reader open(JoinTask task) {
        return new Reader() {
            @Override
            public double rows(int bucket) {
                return (double) task.received(input, bucket).stream().mapToLong(Pile::rows).sum();
            }

            @Override
            public void read(int bucket, Consumer<Block> consumer) {
                for (Pile pile : task.received(input, bucket)) {
                    pile.read(consumer);
                    pile.release();
                }
            }
        };
    }
}
