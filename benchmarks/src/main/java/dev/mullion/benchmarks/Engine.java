package dev.mullion.benchmarks;

/** A system under test. */
interface Engine extends AutoCloseable {
    void execute(String sql) throws Exception;

    /** Runs a query that gives one row: a sum and a count. */
    Checksum query(String sql) throws Exception;

    @Override
    void close();
}
