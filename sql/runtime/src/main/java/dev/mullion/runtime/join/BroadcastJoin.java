package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.join.HashJoin;
import dev.mullion.columnar.join.Side;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Joins rows where they are with a side of which each worker has all, and which it builds once. */
public record BroadcastJoin(JoinSpec spec, Side side, Fragment broadcast, Fragment probe)
        implements Fragment {
    @Override
    public boolean isDivisible() {
        return probe.isDivisible();
    }

    @Override
    public Reader open(JoinTask task) throws Exception {
        Reader buildRows = broadcast.open(task);
        Reader probeRows = probe.open(task);
        HashJoin join = spec.open(task);
        return new Reader() {
            private HashJoin.@Nullable Built built;

            @Override
            public double rows(int bucket) {
                return probeRows.rows(bucket) * spec.growth();
            }

            @Override
            public void read(int bucket, Consumer<Block> consumer) {
                if (built == null) {
                    built = join.build(side, to -> buildRows.read(WHOLE, to), consumer);
                }
                built.probe(to -> probeRows.read(bucket, to), consumer);
                if (bucket == WHOLE) {
                    built.close();
                    built = null;
                }
            }
        };
    }
}
