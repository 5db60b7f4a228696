package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import java.io.Serializable;
import java.util.function.Consumer;

/**
 * A tree of scans, calculations and joins that one operator runs. A worker reads it whole or, if
 * its rows lie in buckets, bucket by bucket.
 */
public interface Fragment extends Serializable {
    /** In place of a bucket: all that the worker has. */
    int WHOLE = -1;

    /** Whether it can be read a bucket at a time, given that its rows lie in buckets. */
    boolean isDivisible();

    Reader open(JoinTask task) throws Exception;

    /** One worker's share. Each bucket, or the whole, is read at most once. */
    interface Reader {
        /** Exact for rows that were received, and an estimate above a filter or a join. */
        double rows(int bucket);

        void read(int bucket, Consumer<Block> consumer);

        /** Lets a scan beneath skip rows whose value in one of its columns is outside a range. */
        default void restrictScan(int column, long least, long greatest) {}
    }
}
