package dev.mullion.benchmarks;

/** A query's answer, reduced to a weighted sum of its values and a count of them. */
record Checksum(double sum, long count) {
    /** Doubles that are added in another order differ in their last digits. */
    private static final double TOLERANCE = 1e-9;

    boolean matches(Checksum other) {
        return count == other.count && Math.abs(sum - other.sum) <= TOLERANCE * Math.abs(sum);
    }
}
