package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;

/** The heap that the joins of one task share for their tables. */
public final class JoinMemory {
    /** A table's index, and the scratch space for ordering its rows. */
    private static final int INDEX_BYTES_PER_ROW = 40;

    /** A join may take one part in this many, whatever the others hold. */
    private static final int SURE_PARTS = 8;

    private final long total;
    private long held;

    public JoinMemory(long total) {
        this.total = total;
    }

    /** The heap that rows need while a table is built of them, during which they are copied. */
    public static double weight(double rows, double bytes) {
        return 2 * bytes + INDEX_BYTES_PER_ROW * rows;
    }

    static long weight(Block block) {
        return (long) weight(block.rows(), (double) block.byteSize());
    }

    /** How many bytes of rows are collected before they are cut up and spilled. */
    long batchBytes() {
        return Math.min(4 << 20, total / SURE_PARTS);
    }

    /** What one table holds. */
    final class Share {
        private long own;

        /** Takes the memory, and returns whether that much was there to take. */
        boolean grow(long weight) {
            own += weight;
            held += weight;
            return hasRoomFor(0);
        }

        boolean hasRoomFor(long weight) {
            return held + weight <= total || own + weight <= total / SURE_PARTS;
        }

        void release() {
            held -= own;
            own = 0;
        }
    }
}
