package dev.mullion.sql.join;

import org.apache.calcite.util.ImmutableBitSet;

/** An order in which to join the inputs of a {@link JoinGraph}. */
sealed interface JoinTree {
    ImmutableBitSet inputs();

    /** Whether this is the lowest tree that has all of these inputs. */
    default boolean completes(ImmutableBitSet wanted) {
        return inputs().contains(wanted)
                && !(this instanceof Pair pair
                        && (pair.left().inputs().contains(wanted)
                                || pair.right().inputs().contains(wanted)));
    }

    record Input(ImmutableBitSet inputs) implements JoinTree {
        Input(int number) {
            this(ImmutableBitSet.of(number));
        }
    }

    record Pair(JoinTree left, JoinTree right, ImmutableBitSet inputs) implements JoinTree {
        Pair(JoinTree left, JoinTree right) {
            this(left, right, left.inputs().union(right.inputs()));
        }
    }
}
