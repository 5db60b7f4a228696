package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.store.Warehouse;
import dev.mullion.store.activity.Count;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.index.RunWriter;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * One worker of a load: it checks and converts its rows, and writes those that fit. That of a
 * stream follows the table as it changes: it looks before the first row of each part, and before it
 * gives up on a row.
 */
public final class LoadWriter implements Closeable {
    private final List<SqlType> inputTypes;
    private final int worker;
    private final long memory;
    private final Warehouse warehouse;
    private final Lease lease;

    /** Those that were finished early, since the table changed. */
    private final List<LoadPart> earlier = new ArrayList<>();

    private LoadPlan plan;
    private StoredForm form;
    private PartWriter files;
    private SkippedRows skipped;
    private long snapshotSeen;
    private boolean inPart;
    private long rowsSeen;
    private long rowsInPart;

    /**
     * @param inputTypes the types of the input's columns, whatever the table's are
     * @param worker which of the load's writers this is, from 0
     * @param memory how many bytes of rows to collect before a file must be written
     */
    public LoadWriter(LoadPlan plan, List<SqlType> inputTypes, int worker, long memory) {
        this.plan = plan;
        this.inputTypes = inputTypes;
        this.worker = worker;
        this.memory = memory;
        warehouse = new Warehouse(plan.warehouse(), Clock.systemUTC());
        form = new StoredForm(plan, inputTypes);
        files = new PartWriter(plan, worker, memory);

        skipped = new SkippedRows(plan.skippedRowsDirectory());
        snapshotSeen = plan.snapshot();
        lease = plan.options().stream() ? Lease.NONE : plan.claim().hold();
    }

    /** The buffer for each of so many writers in this process. */
    public static long defaultMemory(int writers) {
        return RunWriter.defaultMemory(writers);
    }

    /** Writes rows of a query. A message names one by its number at this writer and its values. */
    public void write(Block input) throws IOException {
        write(input, new RowProblems(input.rows()), row -> describe(input, row));
    }

    /**
     * @param problems what the reader has already found wrong with the rows
     * @param places names a row in a message, such as by its file and line
     */
    public void write(Block input, RowProblems problems, IntFunction<String> places)
            throws IOException {
        writeFitting(input, problems);
        if (!problems.isEmpty()) {
            skip(input, problems, places);
        }
        rowsSeen += input.rows();
        Count.LOAD_INPUT_ROWS.add(input.rows());
    }

    /** Writes the rows that fit. The others get a problem, and are the caller's to account for. */
    public void writeFitting(Block input, RowProblems problems) throws IOException {
        if (plan.options().stream()) {
            if (!inPart) {
                follow();
            }
            form.setTime(warehouse.clock().instant());
            if (writeIfAllFit(input, problems)) {
                return;
            }
            warehouse.beforeLoad(table());
            follow();
        }
        Block rows = form.of(input, problems);
        rowsInPart += files.add(rows, files.route(rows, problems), problems);
    }

    /** Makes all rows so far durable and hands them over. More rows may follow. */
    public LoadPart finishPart() throws IOException {
        skipped.finish();
        PartWriter.Written written = files.finish();
        LoadPart part =
                new LoadPart(
                        plan,
                        worker,
                        snapshotSeen,
                        written.files(),
                        written.newPartitions(),
                        rowsInPart,
                        skipped.count(),
                        skipped.firstProblem());
        // From here on the committer's lease serves.
        lease.close();
        inPart = false;
        rowsInPart = 0;
        skipped = new SkippedRows(plan.skippedRowsDirectory());
        return part;
    }

    /** Like {@link #finishPart}, for a load that may be a stream. That leaves out empty parts. */
    public List<LoadPart> finishParts() throws IOException {
        earlier.add(finishPart());
        List<LoadPart> parts =
                earlier.stream()
                        .filter(part -> !plan.options().stream() || !part.isEmpty())
                        .toList();
        earlier.clear();
        return parts;
    }

    /** Removes whatever was written and not handed over. */
    @Override
    public void close() throws IOException {
        PartWriter open = files;
        try (lease;
                open) {
            earlier.forEach(part -> DataFile.delete(plan.tableDirectory(), part.files()));
            skipped.discard();
        }
    }

    /** Writes nothing if it finds a problem that is not yet among {@code known}. */
    private boolean writeIfAllFit(Block input, RowProblems known) throws IOException {
        RowProblems found = new RowProblems(input.rows());
        for (int row = 0; !known.isEmpty() && row < input.rows(); row++) {
            String problem = known.get(row);
            if (problem != null) {
                found.add(row, problem);
            }
        }
        Block rows = form.of(input, found);
        int[] routes = files.route(rows, found);
        for (int row = 0; !found.isEmpty() && row < input.rows(); row++) {
            if (found.get(row) != null && known.get(row) == null) {
                return false;
            }
        }
        rowsInPart += files.add(rows, routes, known);
        return true;
    }

    private void follow() throws IOException {
        TableSnapshot head = LeaseScope.call(table()::snapshot);
        if (!plan.isCurrent(head.metadata())) {
            LoadPlan next = plan.following(head.metadata());
            earlier.add(finishPart());
            files.close();
            plan = next;
            files = new PartWriter(plan, worker, memory);
            form = new StoredForm(plan, inputTypes);
            form.setTime(warehouse.clock().instant());
        }
        snapshotSeen = head.id();
        inPart = true;
    }

    private Table table() {
        return warehouse.table(plan.tableId());
    }

    private void skip(Block input, RowProblems problems, IntFunction<String> places)
            throws IOException {
        for (int row = 0; row < input.rows(); row++) {
            String problem = problems.get(row);
            if (problem == null) {
                continue;
            }
            if (plan.options().maxFilterRatio() == 0) {
                throw new UserError(
                        "%s: %s. %s. Correct the row, or set a max filter ratio to skip such rows."
                                .formatted(places.apply(row), problem, plan.outcomeOfFailure()));
            }
            skipped.add(places.apply(row), problem, SkippedRows.values(input, row, inputTypes));
        }
    }

    private String describe(Block input, int row) {
        String values =
                SkippedRows.values(input, row, inputTypes).stream()
                        .map(value -> Objects.requireNonNullElse(value, "NULL"))
                        .collect(Collectors.joining(", "));
        return "Row %d (%s)".formatted(rowsSeen + row + 1, RowProblems.shorten(values));
    }
}
