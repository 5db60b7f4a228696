package dev.mullion.columnar.bitmap;

import org.jspecify.annotations.Nullable;

/** The union of sketches that come and go. It counts how often each rank fell on each register. */
public final class SlidingHll {
    private static final int RANK_BITS = 6;

    private final MemberCounts hashes = new MemberCounts();
    private final MemberCounts ranks = new MemberCounts();

    /** Kept up from the first time that the union is not exact. */
    private @Nullable Registers registers;

    private int inexactSketches;

    /** Adds an item, or with a change of -1 takes it out. */
    public void add(long hash, int change) {
        int count = hashes.add(hash, change);
        if (registers != null && count == Math.max(0, change)) {
            addRank(Registers.indexOf(hash), Registers.rankOf(hash), change);
        }
    }

    /** Adds a sketch, or with a change of -1 takes it out. */
    public void add(Hll sketch, int change) {
        Registers inexact = sketch.registersIfInexact();
        if (inexact == null) {
            sketch.forEachHash(hash -> add(hash, change));
            return;
        }
        inexactSketches += change;
        for (int index = 0; index < Registers.COUNT; index++) {
            if (inexact.rank(index) > 0) {
                addRank(index, inexact.rank(index), change);
            }
        }
    }

    public long cardinality() {
        return isExact() ? hashes.size() : registers().estimate();
    }

    public Hll toSketch() {
        Hll sketch = new Hll();
        if (isExact()) {
            hashes.forEach((hash, count) -> sketch.add(hash));
        } else {
            sketch.registers().raiseAll(registers());
        }
        return sketch;
    }

    private boolean isExact() {
        return inexactSketches == 0 && hashes.size() <= Hll.MAX_EXACT;
    }

    private Registers registers() {
        if (registers == null) {
            registers = new Registers();
            hashes.forEach(
                    (hash, count) -> addRank(Registers.indexOf(hash), Registers.rankOf(hash), 1));
        }
        return registers;
    }

    private void addRank(int index, int rank, int change) {
        Registers target = registers();
        long first = (long) index << RANK_BITS;
        if (ranks.add(first + rank, change) > 0) {
            target.raise(index, rank);
        } else if (rank == target.rank(index)) {
            int next = rank;
            while (next > 0 && ranks.count(first + next) == 0) {
                next--;
            }
            target.set(index, next);
        }
    }
}
