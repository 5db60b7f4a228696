package dev.mullion.store.index;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view's WHERE and expressions, compiled, and fit to be sent to any worker. */
public interface Projector extends Serializable {
    /**
     * @param kept for each input row, whether it passes the WHERE; null if all do
     * @param columns one for each index column that has an expression, in the index's order, each
     *     with a value for every input row. The value of a row that is not kept means nothing.
     */
    record Projected(boolean @Nullable [] kept, List<Column> columns) {}

    /** A projector at work. It belongs to one thread. */
    interface Opened {
        /** The block has the base columns that {@link IndexDefinition#inputs} lists. */
        Projected project(Block inputs);
    }

    Opened open();
}
