package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.join.HashJoin;
import dev.mullion.columnar.join.JoinMemory;
import dev.mullion.columnar.join.Side;
import dev.mullion.runtime.meter.Figure;
import java.util.List;
import java.util.function.Consumer;

/**
 * Joins inputs that lie in the same buckets. In each bucket the smaller side is built.
 *
 * @param inPlace whether neither input had to move
 */
public record BucketJoin(JoinSpec spec, Fragment left, Fragment right, int buckets, boolean inPlace)
        implements Fragment {
    @Override
    public boolean isDivisible() {
        return left.isDivisible() && right.isDivisible();
    }

    @Override
    public Reader open(JoinTask task) throws Exception {
        Reader leftRows = left.open(task);
        Reader rightRows = right.open(task);
        HashJoin join = spec.open(task);
        // Inputs that stay count here what they send elsewhere, and those read in place send
        // nothing.
        if (inPlace) {
            task.host().counter(Figure.SHUFFLED_BYTES, spec.step());
        }
        return new Reader() {
            @Override
            public double rows(int bucket) {
                return (leftRows.rows(bucket) + rightRows.rows(bucket)) * spec.growth();
            }

            @Override
            public void read(int wanted, Consumer<Block> consumer) {
                for (int bucket : isDivisible() ? task.buckets(wanted, buckets) : List.of(WHOLE)) {
                    Side side =
                            weight(Side.LEFT, bucket) < weight(Side.RIGHT, bucket)
                                    ? Side.LEFT
                                    : Side.RIGHT;
                    Reader build = side.pick(leftRows, rightRows);
                    Reader probe = side.pick(rightRows, leftRows);
                    try (var built = join.build(side, to -> build.read(bucket, to), consumer)) {
                        built.probe(to -> probe.read(bucket, to), consumer);
                    }
                }
            }

            private double weight(Side side, int bucket) {
                double rows = side.pick(leftRows, rightRows).rows(bucket);
                return JoinMemory.weight(rows, rows * spec.shape().rowBytes(side));
            }
        };
    }
}
