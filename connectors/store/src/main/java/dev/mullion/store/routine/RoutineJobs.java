package dev.mullion.store.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.OwnerOnly;
import dev.mullion.store.io.VersionedRecord;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.lease.Posts;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Routine Loads of a warehouse, which any number of threads and processes may use at once. */
public final class RoutineJobs {
    private static final Logger LOG = LoggerFactory.getLogger(RoutineJobs.class);
    private static final int ENDED_KEPT = 100;

    private final Warehouse warehouse;
    private final Location directory;
    private final VersionedRecord<State> versions;

    /**
     * @param jobs the oldest first. The newest is never removed, so no id is used twice.
     */
    record State(int formatVersion, List<RoutineJob> jobs) {}

    public RoutineJobs(Warehouse warehouse) {
        this.warehouse = warehouse;
        directory = warehouse.root().resolve("routine");
        versions =
                new VersionedRecord<>(
                        directory,
                        State.class,
                        new State(Json.FORMAT_VERSION, List.of()),
                        state -> new State(Json.FORMAT_VERSION, new ArrayList<>(state.jobs)),
                        1);
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    /** The post of a job is its id. Servers are on duty. */
    public Posts posts() {
        return new Posts(directory);
    }

    /** Creates the directory, which {@link #posts} needs. */
    public void prepare() {
        OwnerOnly.restrict(directory);
    }

    /** The oldest first. Those whose tables are gone are cancelled on the way. */
    public List<RoutineJob> all() {
        for (RoutineJob job : versions.read().jobs) {
            if (job.end() == null && tableName(job).isEmpty()) {
                end(job, "CANCELLED", "The table was dropped.", Progress.NONE);
            }
        }
        return List.copyOf(versions.read().jobs);
    }

    /** Whether the job is live, and still defined like this. */
    public boolean isCurrent(RoutineJob job) {
        return job.end() == null && versions.read().jobs.contains(job);
    }

    /** What a job's table is called now; empty if it was dropped. */
    public Optional<TableName> tableName(RoutineJob job) {
        CatalogEntry table = new CatalogEntry.StoredTable(job.tableId());
        if (warehouse.find(job.table()).filter(table::equals).isPresent()) {
            return Optional.of(job.table());
        }
        return warehouse.databases().stream()
                .flatMap(
                        database ->
                                warehouse.entries(database).entrySet().stream()
                                        .filter(entry -> entry.getValue().equals(table))
                                        .map(entry -> new TableName(database, entry.getKey())))
                .findFirst();
    }

    /** Adds the job that is made for the next id. */
    public RoutineJob add(LongFunction<RoutineJob> make) {
        var unused = all();
        RoutineJob added =
                edit(
                        jobs -> {
                            RoutineJob job =
                                    make.apply(
                                            jobs.isEmpty()
                                                    ? 1
                                                    : jobs.get(jobs.size() - 1).id() + 1);
                            if (jobs.stream()
                                    .anyMatch(other -> other.end() == null && clash(job, other))) {
                                throw new UserError(
                                        "The name '%s' is already used by a Routine Load in the database '%s'. Stop that one, or choose another name."
                                                .formatted(job.name(), job.table().database()));
                            }
                            jobs.removeAll(
                                    jobs.stream()
                                            .filter(other -> other.end() != null)
                                            .sorted(
                                                    Comparator.comparingLong(RoutineJob::id)
                                                            .reversed())
                                            .skip(ENDED_KEPT)
                                            .toList());
                            jobs.add(job);
                            return job;
                        });
        log(added, "created");
        return added;
    }

    /** Fails if someone else has changed the job. */
    public void replace(RoutineJob job, RoutineJob next) {
        if (!swap(job, next)) {
            throw changed(job);
        }
        log(job, "altered");
    }

    /** Ends a job. It loads nothing once this returns. */
    public void stop(RoutineJob job, String reason) {
        RoutineJob stopped =
                end(job, "STOPPED", reason, progress(job)).orElseThrow(() -> changed(job));
        AtomicReference<Progress> last = new AtomicReference<>(Progress.NONE);
        commit(
                job,
                all -> {
                    last.set(all.getOrDefault(job.key(), Progress.NONE));
                    all.remove(job.key());
                    return all;
                });
        end(stopped, "STOPPED", reason, Objects.requireNonNull(last.get()));
    }

    /** The newest metadata of a live job's table. */
    public TableMetadata table(RoutineJob job) {
        return LeaseScope.call(() -> warehouse.table(job.tableId()).snapshot().metadata());
    }

    public Progress progress(RoutineJob job) {
        RoutineJob.End end = job.end();
        return end != null
                ? end.progress()
                : table(job).progress().getOrDefault(job.key(), Progress.NONE);
    }

    /**
     * Changes the progress of a job that is still {@linkplain #isCurrent current}, and returns what
     * it then is. The edit may be run more than once.
     */
    public Progress editProgress(RoutineJob job, UnaryOperator<Progress> edit) {
        return commit(
                        job,
                        all -> {
                            if (isCurrent(job)) {
                                Progress stored = all.getOrDefault(job.key(), Progress.NONE);
                                all.put(job.key(), edit.apply(stored));
                            }
                            return all;
                        })
                .getOrDefault(job.key(), Progress.NONE);
    }

    private Map<String, Progress> commit(
            RoutineJob job, UnaryOperator<Map<String, Progress>> edit) {
        return warehouse
                .table(job.tableId())
                .commit(
                        head -> {
                            TableMetadata table = head.metadata();
                            TableMetadata next =
                                    table.withProgress(edit.apply(new TreeMap<>(table.progress())));
                            return next.progress().equals(table.progress())
                                    ? Optional.empty()
                                    : Optional.of(Table.Change.of(next, head.ledger()).asUpkeep());
                        })
                .metadata()
                .progress();
    }

    private Optional<RoutineJob> end(RoutineJob job, String state, String reason, Progress last) {
        RoutineJob ended =
                job.ended(
                        new RoutineJob.End(
                                state, reason, warehouse.clock().millis(), last.waiting()));
        if (!swap(job, ended)) {
            return Optional.empty();
        }
        if (job.end() == null) {
            log(job, state);
        }
        return Optional.of(ended);
    }

    private static void log(RoutineJob job, String event) {
        LOG.info("Routine Load {} ('{}') into {} is {}.", job.id(), job.name(), job.table(), event);
    }

    private boolean swap(RoutineJob job, RoutineJob next) {
        return edit(jobs -> Collections.replaceAll(jobs, job, next));
    }

    private <T> T edit(Function<List<RoutineJob>, T> edit) {
        prepare();
        T result = versions.update(state -> edit.apply(state.jobs));
        prepare();
        return result;
    }

    private static boolean clash(RoutineJob job, RoutineJob other) {
        return job.name().equalsIgnoreCase(other.name())
                && job.table().database().equalsIgnoreCase(other.table().database());
    }

    private static UserError changed(RoutineJob job) {
        return new UserError(
                "Someone else has changed the Routine Load '%s' meanwhile. Run the statement again."
                        .formatted(job.name()));
    }
}
