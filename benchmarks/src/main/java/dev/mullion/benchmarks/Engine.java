package dev.mullion.benchmarks;

/** A system under test. */
interface Engine extends AutoCloseable {
    void execute(String sql) throws Exception;

    /** Runs a query and reads all of its rows. */
    Checksum query(String sql) throws Exception;

    @Override
    void close();
}
