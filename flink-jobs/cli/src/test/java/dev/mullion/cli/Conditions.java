package dev.mullion.cli;

/** The settings under which property tests repeat their queries. */
public final class Conditions {
    private Conditions() {}

    /**
     * @param shuffle PIPELINED or BLOCKING
     */
    public static void divideWork(Session session, int workers, String shuffle) {
        session.execute("SET parallel_pipeline_task_num = " + workers);
        session.execute("SET 'execution.batch-shuffle-mode' = 'ALL_EXCHANGES_" + shuffle + "'");
    }

    public static void limitMemory(Session session, String heap, String buffer) {
        session.execute("SET 'mullion.block.heap-size' = '" + heap + "'");
        session.execute("SET 'mullion.block.buffer-size' = '" + buffer + "'");
    }

    /** Ranges of some fifty rows, and a buffer that holds only a small part of a test's table. */
    public static void splitAndSpill(Session session) {
        limitMemory(session, "32kb", "32kb");
    }
}
