package dev.mullion.sql.join;

import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A physical node that moves rows itself, and can leave that out if they already lie well. */
public interface Placed {
    /**
     * This node, or a copy that uses {@link Placement#together} in place of its shuffle. It is
     * called once, when the plan is otherwise final and the node's inputs have been placed.
     */
    RelNode place();

    /** Where the placed node's output lies, usually {@link Placement#through} of its input's. */
    Optional<Placement> placement();
}
