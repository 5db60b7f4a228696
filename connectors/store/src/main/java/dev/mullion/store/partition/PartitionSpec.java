package dev.mullion.store.partition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Partitions as a statement spells them, before their bounds are worked out. */
public sealed interface PartitionSpec {
    /** A bound or a listed value as written. */
    record Value(@Nullable String text, boolean max) {
        public static final Value NULL = new Value(null, false);
        public static final Value MAXVALUE = new Value(null, true);

        public static Value of(String text) {
            return new Value(text, false);
        }
    }

    /** Its lower bound is the greatest upper bound below its own, when it is added. */
    record LessThan(String name, List<Value> upper) implements PartitionSpec {}

    record Fixed(String name, List<Value> lower, List<Value> upper) implements PartitionSpec {}

    /**
     * {@code FROM (from) TO (to) INTERVAL step unit}.
     *
     * @param unit null for an integer column
     */
    record Batch(String from, String to, long step, @Nullable String unit)
            implements PartitionSpec {}

    /** With no tuples it takes all rows that no other partition takes. */
    record In(String name, List<List<Value>> tuples) implements PartitionSpec {}
}
