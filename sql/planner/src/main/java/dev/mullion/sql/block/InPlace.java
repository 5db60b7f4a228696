package dev.mullion.sql.block;

import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.sql.join.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** For a node with one input that can do without its shuffle where rows lie by bucket. */
public final class InPlace {
    private InPlace() {}

    /**
     * The input with equal keys on one worker, if that moves no row.
     *
     * @param maxSkew how many times its fair share of the rows a worker may get
     */
    public static Optional<RelNode> input(RelNode input, List<Integer> keys, double maxSkew) {
        return Placement.of(input)
                .filter(placement -> placement.skew() <= maxSkew)
                .filter(
                        placement ->
                                ShortcutUtils.unwrapTableConfig(input)
                                        .get(BlockOptions.SKIP_SHUFFLE))
                .flatMap(placement -> Placement.together(input, keys));
    }

    /** Where the node's rows then lie, if its first columns are these of its input. */
    public static Optional<Placement> output(RelNode node, List<Integer> passed) {
        List<Integer> sources = new ArrayList<>(passed);
        sources.addAll(Collections.nCopies(node.getRowType().getFieldCount() - passed.size(), -1));
        return Placement.of(node.getInput(0)).map(placement -> placement.through(sources));
    }
}
