package dev.mullion.store.activity;

/** The totals of an {@link Activity}. docs/operating.md says what each means. */
public enum Count {
    LOAD_INPUT_ROWS("loadInputRows"),
    LOAD_ROWS("loadRows"),
    LOAD_SKIPPED_ROWS("loadSkippedRows"),
    LOAD_FILES("loadFiles"),
    LOAD_BYTES("loadBytes"),
    LOAD_COMMITS("loadCommits"),
    COMMITS("commits"),
    COMMIT_MILLIS("commitMillis"),
    COMMIT_RETRIES("commitRetries"),
    COMMIT_CONFLICTS("commitConflicts"),
    COMPACTION_MERGES("compactionMerges"),
    COMPACTION_BYTES_READ("compactionBytesRead"),
    COMPACTION_BYTES_WRITTEN("compactionBytesWritten"),
    COMPACTION_FAILURES("compactionFailures"),
    PARTITIONS_CREATED("partitionsCreated"),
    PARTITIONS_DROPPED("partitionsDropped"),
    ROUTINE_LOAD_BYTES("routineLoadBytes"),
    ROUTINE_LOAD_ROWS("routineLoadRows"),
    ROUTINE_LOAD_ERROR_ROWS("routineLoadErrorRows"),
    ROUTINE_LOAD_UNSELECTED_ROWS("routineLoadUnselectedRows"),
    ROUTINE_LOAD_PAUSES("routineLoadPauses"),
    SCAN_PLANNED_ROWS("scanPlannedRows"),
    SCAN_ROWS("scanRows"),
    SPILL_BYTES("spillBytes");

    private final String metric;

    Count(String metric) {
        this.metric = metric;
    }

    public String metric() {
        return metric;
    }

    /** Counts for the process, and for the task that this thread works for. */
    public void add(long amount) {
        Activity.current().forEach(activity -> activity.add(this, amount));
    }
}
