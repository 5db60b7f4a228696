package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.join.Dealer;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.table.BucketHash;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** A way to divide rows by a key. Bucket b belongs to worker b modulo the number of workers. */
public sealed interface Bucketing extends Serializable {
    int count();

    /** Gives the bucket of each row of a block that has the key in these columns. */
    Function<Block, int[]> bucketsOf(List<SortKey> key);

    /** Whether a key has the same bucket in both, and always will. */
    boolean agreesWith(Bucketing other);

    /**
     * The buckets of a table.
     *
     * @param family the table's colocation group, or else the table itself
     */
    record Stored(String family, List<SqlType> types, int count) implements Bucketing {
        @Override
        public Function<Block, int[]> bucketsOf(List<SortKey> key) {
            BucketHash hash = new BucketHash(types);
            int[] columns = key.stream().mapToInt(SortKey::column).toArray();
            return block -> hash.buckets(block.project(columns), count);
        }

        @Override
        public boolean agreesWith(Bucketing other) {
            return other instanceof Stored stored
                    && family.equals(stored.family)
                    && count == stored.count
                    && hashed().equals(stored.hashed());
        }

        /** The length that a string may have does not change its hash. */
        private List<Object> hashed() {
            return types.stream()
                    .<Object>map(
                            type ->
                                    type.columnType().equals(ColumnType.BYTES)
                                            ? type.columnType()
                                            : type)
                    .toList();
        }
    }

    /** The buckets into which a join has shuffled its inputs, by a key of this many columns. */
    record Shuffled(int columns, int count) implements Bucketing {
        /** Enough that the table of one bucket stays in the processor's caches. */
        private static final int LEAST_BUCKETS = 256;

        public static Shuffled over(int workers, int columns) {
            return new Shuffled(columns, (LEAST_BUCKETS + workers - 1) / workers * workers);
        }

        @Override
        public Function<Block, int[]> bucketsOf(List<SortKey> key) {
            return Dealer.byHash(key, 0, count);
        }

        @Override
        public boolean agreesWith(Bucketing other) {
            return equals(other);
        }
    }
}
