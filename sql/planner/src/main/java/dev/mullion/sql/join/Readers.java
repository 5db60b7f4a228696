package dev.mullion.sql.join;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** The nodes of plans in which Flink has merged equal parts, and how many read each. */
final class Readers {
    private final IdentityHashMap<RelNode, Integer> counts = new IdentityHashMap<>();
    private final List<RelNode> nodes = new ArrayList<>();

    Readers(List<RelNode> plans) {
        plans.forEach(this::count);
    }

    /** Each once, inputs before their readers. */
    List<RelNode> nodes() {
        return nodes;
    }

    boolean isShared(RelNode node) {
        return counts.getOrDefault(node, 0) > 1;
    }

    private void count(RelNode node) {
        if (counts.merge(node, 1, Integer::sum) == 1) {
            node.getInputs().forEach(this::count);
            nodes.add(node);
        }
    }
}
