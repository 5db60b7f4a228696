package dev.mullion.columnar;

/** How this process's heap is divided among the jobs that it may run at once. */
public final class Heap {
    /** A system property, read when the first session opens. */
    public static final String JOBS_PROPERTY = "mullion.jobs";

    private static final int JOBS = Math.max(1, Integer.getInteger(JOBS_PROPERTY, 1));

    private Heap() {}

    public static int jobs() {
        return JOBS;
    }

    public static long bytesPerJob() {
        return Runtime.getRuntime().maxMemory() / JOBS;
    }
}
