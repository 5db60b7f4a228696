package dev.mullion.store.table;

import dev.mullion.store.routine.Progress;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a table remembers of its loads for longer than it keeps snapshots, so that nothing is loaded
 * twice.
 *
 * @param progress how far each Routine Load has read
 * @param streams the most recent streaming loads, the newest first
 * @param forgotten the last snapshot of any streaming load that is no longer listed, or 0
 * @param label that of the newest load which had one. The earlier ones are in files.
 */
public record Intake(
        Map<String, Progress> progress,
        List<StreamRecord> streams,
        long forgotten,
        @Nullable Label label)
        implements Serializable {
    public static final int STREAMS_KEPT = 100;
    static final Intake NONE = new Intake(Map.of(), List.of(), 0, null);

    /**
     * @param successor the load that was last restored from its state
     */
    public record StreamRecord(TableMetadata.LoadRecord load, @Nullable String successor)
            implements Serializable {}

    /** A load that was given a name, and what it loaded. */
    public record Label(int formatVersion, String name, long millis, long rows)
            implements Serializable {}

    public Optional<StreamRecord> findStream(String id) {
        return streams.stream().filter(stream -> stream.load().id().equals(id)).findFirst();
    }

    public Intake withStream(StreamRecord stream) {
        List<StreamRecord> next = new ArrayList<>(streams);
        next.removeIf(old -> old.load().id().equals(stream.load().id()));
        next.add(0, stream);
        long lost =
                next.size() > STREAMS_KEPT
                        ? next.remove(STREAMS_KEPT).load().snapshot()
                        : forgotten;
        return new Intake(progress, List.copyOf(next), lost, label);
    }

    public Intake withLabel(Label newest) {
        return new Intake(progress, streams, forgotten, newest);
    }

    Intake withProgress(Map<String, Progress> next) {
        return new Intake(next, streams, forgotten, label);
    }
}
