package dev.mullion.benchmarks;

/** A system under test, with the table {@code events} loaded. */
interface Engine extends AutoCloseable {
    /** Runs a query to its last row. */
    Checksum run(Query query) throws Exception;

    @Override
    void close();
}
