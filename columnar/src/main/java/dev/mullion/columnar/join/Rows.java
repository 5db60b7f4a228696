package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import java.util.function.Consumer;

/** An input of a join, which hands over its blocks when it is asked to. */
public interface Rows {
    void read(Consumer<Block> consumer);
}
