package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Intake.StreamRecord;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * What a table knows of its streaming loads. It is all in the newest snapshot, so a stream needs no
 * lease, and a savepoint can be restored long after the snapshots of its time have expired.
 */
public final class StreamLog {
    private StreamLog() {}

    /**
     * Notes that {@code next} goes on from a checkpoint of the load {@code id}, which is another
     * load if the job was planned anew.
     *
     * @return false if the table has rows from after that checkpoint, which would come again
     */
    public static boolean resume(Table table, String id, long checkpoint, String next) {
        TableSnapshot after =
                table.commit(
                        head -> {
                            Intake intake = head.metadata().intake();
                            return id.equals(next) || wentOn(intake, id, checkpoint)
                                    ? Optional.empty()
                                    : Optional.of(succession(head, id, next));
                        });
        return !wentOn(after.metadata().intake(), id, checkpoint);
    }

    /**
     * What a load had committed as of {@code head}.
     *
     * @param since a snapshot from before the commit in question
     */
    static Optional<LoadRecord> find(TableSnapshot head, String id, long since) {
        Intake intake = head.metadata().intake();
        Optional<LoadRecord> found = intake.findStream(id).map(StreamRecord::load);
        if (found.isEmpty() && intake.forgotten() > since) {
            throw new UserError(
                    ("The table has had %d other streaming loads since this one's state was saved,"
                                    + " and no longer records whether its last rows were committed."
                                    + " Look for them, and start the load without that state.")
                            .formatted(Intake.STREAMS_KEPT));
        }
        return found;
    }

    static Intake noting(Intake intake, LoadRecord load) {
        String successor = intake.findStream(load.id()).map(StreamRecord::successor).orElse(null);
        return intake.withStream(new StreamRecord(load, successor));
    }

    private static Table.Change succession(TableSnapshot head, String id, String next) {
        Intake intake = head.metadata().intake();
        Optional<LoadRecord> known = intake.findStream(id).map(StreamRecord::load);
        LoadRecord load =
                new LoadRecord(
                        id,
                        known.map(LoadRecord::checkpoint).orElse(0L),
                        head.id() + 1,
                        known.map(LoadRecord::rows).orElse(0L),
                        known.map(LoadRecord::skipped).orElse(0L),
                        false);
        return new Table.Change(
                        head.metadata().withIntake(intake.withStream(new StreamRecord(load, next))),
                        List.of(),
                        List.of())
                .asUpkeep();
    }

    private static boolean wentOn(Intake intake, String id, long checkpoint) {
        StreamRecord stream = intake.findStream(id).orElse(null);
        return stream != null
                && (stream.load().checkpoint() > checkpoint
                        || (stream.successor() != null && wentOn(intake, stream.successor(), 0)));
    }
}
