package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.BlockStore;
import dev.mullion.columnar.exchange.Stage;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Gives each bucket of its input a stage of its own, whose state then stays small. */
public record StagedFragment(Fragment input, int buckets, Stages stages)
        implements OneInputFragment {
    public interface Stages extends Serializable {
        Stage<Block> create(BlockStore store, Consumer<Block> results);
    }

    @Override
    public Reader open(JoinTask task) throws Exception {
        Reader below = input.open(task);
        return new OneInputFragment.SameEstimate(below) {
            @Override
            public void read(int wanted, Consumer<Block> consumer) {
                for (int bucket : isDivisible() ? task.buckets(wanted, buckets) : List.of(WHOLE)) {
                    Stage<Block> stage = stages.create(task.store(), consumer);
                    below.read(bucket, stage::accept);
                    stage.finish();
                }
            }
        };
    }
}
