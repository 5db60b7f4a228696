package dev.mullion.sql.rel;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/**
 * Changes optimized plans in place. They share nodes, which copying would tell apart and so run
 * twice. The roots stay.
 */
public final class FinalPlans {
    private FinalPlans() {}

    /**
     * Goes from the roots down, into the changed inputs.
     *
     * @param change gives what a node is to read, from the node and the input that it reads now
     */
    public static void changeInputs(List<RelNode> roots, BinaryOperator<RelNode> change) {
        Set<RelNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        roots.forEach(root -> changeInputs(root, change, seen));
    }

    private static void changeInputs(
            RelNode node, BinaryOperator<RelNode> change, Set<RelNode> seen) {
        if (seen.add(node)) {
            for (int i = 0; i < node.getInputs().size(); i++) {
                setInput(node, i, change.apply(node, node.getInput(i)));
                changeInputs(node.getInput(i), change, seen);
            }
        }
    }

    /** Goes from the leaves up, and changes each node once for all that read it. */
    public static void changeNodes(List<RelNode> roots, UnaryOperator<RelNode> change) {
        IdentityHashMap<RelNode, RelNode> changed = new IdentityHashMap<>();
        roots.forEach(root -> changeBeneath(root, change, changed));
    }

    private static void changeBeneath(
            RelNode node,
            UnaryOperator<RelNode> change,
            IdentityHashMap<RelNode, RelNode> changed) {
        for (int i = 0; i < node.getInputs().size(); i++) {
            RelNode input = node.getInput(i);
            RelNode result = changed.get(input);
            if (result == null) {
                changeBeneath(input, change, changed);
                result = change.apply(input);
                changed.put(input, result);
            }
            setInput(node, i, result);
        }
    }

    private static void setInput(RelNode node, int position, RelNode input) {
        if (!input.equals(node.getInput(position))) {
            node.replaceInput(position, input);
        }
    }
}
