package dev.mullion.store.routine;

import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a Routine Load has come. It is part of its table's metadata, so it changes in the same
 * commit as the rows.
 *
 * @param runner the only run that may commit; null if none may
 * @param position null until the source was first reached
 */
public record Progress(
        @Nullable Runner runner, @Nullable Pause pause, @Nullable Position position, Tally tally)
        implements Serializable {
    public static final Progress NONE = new Progress(null, null, null, Tally.NONE);

    private static final int SKIPPED_FILES_LISTED = 20;
    private static final String BAD_ROWS_ADVICE =
            ". The good rows are loaded. SHOW ROUTINE LOAD ERRORS lists the bad ones,"
                    + " and RESUME ROUTINE LOAD goes on after them.";

    /**
     * @param process names the process that started the run
     */
    public record Runner(String run, int workers, long millis, String process)
            implements Serializable {}

    /**
     * @param retrying whether the cause may pass, so that the job resumes by itself
     */
    public record Pause(String reason, long millis, boolean retrying) implements Serializable {
        /** The reason, with a bad row's place but not its problem, which may quote a field. */
        public String reasonWithoutFields() {
            return reason.endsWith(BAD_ROWS_ADVICE)
                    ? reason.replaceFirst("(?s): .*", BAD_ROWS_ADVICE)
                    : reason;
        }
    }

    /**
     * @param topicId tells a topic from an earlier one of the same name
     * @param revision the job's start offsets up to this revision have been applied
     * @param offsets for each partition, the next to read
     */
    public record Position(String topic, String topicId, int revision, Map<Integer, Long> offsets)
            implements Serializable {}

    /**
     * @param window the rows that count against the tolerance
     * @param skipped the files of the latest skipped rows, the oldest first
     */
    public record Tally(Counts total, Counts window, long batches, List<Advance.Skipped> skipped)
            implements Serializable {
        static final Tally NONE = new Tally(Counts.NONE, Counts.NONE, 0, List.of());
    }

    /** A run may no longer commit. Whoever runs the job starts again from the stored offsets. */
    public static final class Superseded extends RuntimeException {
        Superseded(String why) {
            super("Nothing was loaded, because " + why + ".");
        }
    }

    /**
     * The progress of a table's jobs once the advances of one run are added.
     *
     * @throws Superseded unless the run still has the job, and goes on from the stored offsets
     */
    public static Map<String, Progress> after(
            Map<String, Progress> stored, List<Advance> advances, TableMetadata head, long millis) {
        if (advances.isEmpty()) {
            return stored;
        }
        Run run = advances.get(0).run();
        Progress before = of(run, stored);
        if (run.missesColumnsOf(head)) {
            throw new Superseded("the table was altered");
        }
        Map<String, Progress> all = new TreeMap<>(stored);
        all.put(
                run.job(),
                before.at(moved(Objects.requireNonNull(before.position), advances))
                        .counting(advances, run.tolerance(), millis));
        return all;
    }

    /**
     * @throws Superseded unless the run still has its job
     */
    public static Progress of(Run run, Map<String, Progress> stored) {
        Progress progress = stored.getOrDefault(run.job(), NONE);
        if (!progress.isRunBy(run)) {
            throw new Superseded("the job was paused, stopped or taken over");
        }
        return progress;
    }

    public boolean isRunBy(Run run) {
        return runner != null && runner.run().equals(run.id());
    }

    public Progress at(Position next) {
        return new Progress(runner, pause, next, tally);
    }

    public Progress runBy(Runner next) {
        return new Progress(next, null, position, tally);
    }

    public Progress paused(Pause why) {
        return new Progress(null, why, position, tally);
    }

    /** Neither paused nor running. */
    public Progress waiting() {
        return new Progress(null, null, position, tally);
    }

    /** Whether only a RESUME ends its pause. */
    public boolean awaitsResume() {
        return pause != null && !pause.retrying();
    }

    private static Position moved(Position position, List<Advance> advances) {
        Map<Integer, Long> offsets = new TreeMap<>(position.offsets());
        for (Advance advance : advances) {
            advance.offsets()
                    .forEach(
                            (partition, span) -> {
                                if (!offsets.replace(partition, span.from(), span.to())) {
                                    throw new Superseded(
                                            "partition %d is not at offset %d"
                                                    .formatted(partition, span.from()));
                                }
                            });
        }
        return new Position(position.topic(), position.topicId(), position.revision(), offsets);
    }

    private Progress counting(List<Advance> advances, Tolerance tolerance, long millis) {
        Counts batch = advances.stream().map(Advance::counts).reduce(Counts.NONE, Counts::plus);
        List<Advance.Skipped> files = new ArrayList<>(tally.skipped());
        advances.stream().map(Advance::skipped).filter(Objects::nonNull).forEach(files::add);
        Counts window = tally.window().plus(batch);
        Pause broken =
                batch.errors() == 0
                        ? null
                        : tolerance
                                .brokenBy(window)
                                .map(limit -> badRows(limit, files, millis))
                                .orElse(null);
        boolean windowEnds = broken != null || window.rows() >= tolerance.windowRows();
        int dropped = Math.max(0, files.size() - SKIPPED_FILES_LISTED);
        return new Progress(
                broken == null ? runner : null,
                broken,
                position,
                new Tally(
                        tally.total().plus(batch),
                        windowEnds ? Counts.NONE : window,
                        tally.batches() + 1,
                        List.copyOf(files.subList(dropped, files.size()))));
    }

    private Pause badRows(String limit, List<Advance.Skipped> files, long millis) {
        return new Pause(
                limit + ". " + files.get(tally.skipped().size()).firstProblem() + BAD_ROWS_ADVICE,
                millis,
                false);
    }
}
