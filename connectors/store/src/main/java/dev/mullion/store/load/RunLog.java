package dev.mullion.store.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.NumberedFiles;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far a named run of a script has come. Each load is noted before it writes, so a later attempt
 * can tell whether the statement that was under way has taken effect.
 */
public final class RunLog {
    private static final ThreadLocal<@Nullable RunLog> RECORDING = new ThreadLocal<>();

    private final Warehouse warehouse;
    private final String id;
    private final Location directory;
    private final NumberedFiles versions;
    private long version;
    private State state;
    private String fingerprintUnderWay = "";

    /**
     * @param fingerprint of the statements that are done
     * @param loads those that the next statement has begun
     */
    record State(int formatVersion, int done, String fingerprint, List<Begun> loads) {
        static State after(int done, String fingerprint) {
            return new State(Json.FORMAT_VERSION, done, fingerprint, List.of());
        }
    }

    /**
     * @param fingerprint of the statements up to the load's own
     */
    record Begun(
            String id,
            String table,
            long snapshot,
            boolean createsTable,
            boolean stream,
            String fingerprint) {}

    private RunLog(Warehouse warehouse, String id) {
        this.warehouse = warehouse;
        this.id = id;
        directory = warehouse.root().resolve("runs").resolve(fingerprint("", id));
        versions = new NumberedFiles(directory, "run-", ".json");
        version = versions.newest(0);
        Location file = versions.file(version);
        state =
                version == 0
                        ? State.after(0, "")
                        : Json.read(versions.require(version), State.class, file);
    }

    /**
     * Takes the run over. An earlier attempt that is still alive can load nothing more, unless it
     * is a stream.
     */
    public static RunLog open(Warehouse warehouse, String id) {
        RunLog log = new RunLog(warehouse, id);
        log.write(log.state);
        for (Begun load : log.state.loads()) {
            // That a stream has stored rows does not mean that it is done.
            if (!load.stream() && log.settle(load)) {
                log.write(State.after(log.done() + 1, load.fingerprint()));
                break;
            }
        }
        return log;
    }

    /** How many statements have taken effect. */
    public int done() {
        return state.done();
    }

    /** Refuses a script that does not start with the statements that are done. */
    public void checkStartOf(List<String> script) {
        String start = script.stream().limit(done()).reduce("", RunLog::fingerprint);
        if (!start.equals(state.fingerprint())) {
            throw new UserError(
                    ("Run '%s' has done %d statements, and this script, with its parameters, does"
                                    + " not start with them. Give another run id.")
                            .formatted(id, done()));
        }
    }

    /** Runs the next statement on this thread, and notes it as done unless it throws. */
    public void record(String statement, Runnable work) {
        fingerprintUnderWay = fingerprint(state.fingerprint(), statement);
        RECORDING.set(this);
        try {
            work.run();
        } finally {
            RECORDING.remove();
        }
        write(State.after(done() + 1, fingerprintUnderWay));
    }

    /** Lets the id stand for a new run. */
    public void forget() {
        directory.deleteQuietly();
    }

    /** The number of the statement that this thread runs under a log, from 1. */
    public static OptionalInt statementUnderWay() {
        RunLog log = RECORDING.get();
        return log == null ? OptionalInt.empty() : OptionalInt.of(log.done() + 1);
    }

    /**
     * Whether an earlier attempt at this thread's statement has streamed rows into the plan's
     * table.
     */
    public static boolean hasLoadedPartOf(LoadPlan plan) {
        RunLog log = RECORDING.get();
        if (log == null) {
            return false;
        }
        Intake intake = plan.table().intake();
        return log.state.loads().stream()
                .flatMap(load -> intake.findStream(load.id()).stream())
                .anyMatch(stream -> stream.load().rows() > 0);
    }

    static void note(LoadPlan plan) {
        RunLog log = RECORDING.get();
        if (log != null) {
            List<Begun> loads = new ArrayList<>(log.state.loads());
            loads.add(
                    new Begun(
                            plan.id(),
                            plan.tableId(),
                            plan.snapshot(),
                            plan.createsTable(),
                            plan.options().stream(),
                            log.fingerprintUnderWay));
            log.write(new State(Json.FORMAT_VERSION, log.done(), log.state.fingerprint(), loads));
        }
    }

    /**
     * Whether a load has stored rows. If not, it never will, although its job may still run: the
     * table gets an empty commit under its id, which makes the job's own commit a repeat.
     */
    private boolean settle(Begun load) {
        if (load.createsTable()) {
            warehouse.discardStaged(load.table());
        }
        Optional<Table> stored =
                warehouse.storedTables().stream()
                        .filter(table -> table.id().equals(load.table()))
                        .findFirst();
        if (load.createsTable() || stored.isEmpty()) {
            return stored.isPresent();
        }
        Table table = stored.get();
        var settled =
                table.commit(
                        head -> {
                            if (table.findLoad(head, load.id(), load.snapshot()).isPresent()) {
                                return Optional.empty();
                            }
                            var empty =
                                    new LoadRecord(
                                            load.id(), Long.MAX_VALUE, head.id() + 1, 0, 0, false);
                            return Optional.of(
                                    new Table.Change(
                                            head.metadata().withLoad(empty), List.of(), List.of()));
                        });
        return table.findLoad(settled, load.id(), load.snapshot()).orElseThrow().rows() > 0;
    }

    private void write(State next) {
        try {
            if (!versions.publish(version + 1, Json.write(next))) {
                throw new UserError("Another attempt has taken over run '%s'.".formatted(id));
            }
            versions.removeBefore(++version);
        } catch (IOException e) {
            throw new UserError(
                    "Cannot note the progress of run '%s' in %s (%s)."
                            .formatted(id, directory, FileErrors.reason(e)),
                    e);
        }
        state = next;
    }

    private static String fingerprint(String earlier, String text) {
        return UUID.nameUUIDFromBytes((earlier + text).getBytes(UTF_8)).toString();
    }
}
