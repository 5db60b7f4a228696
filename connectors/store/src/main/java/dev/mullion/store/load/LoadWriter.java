package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.RunWriter;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker of a load: it checks and converts its rows, and writes those that fit. */
public final class LoadWriter implements Closeable {
    private final LoadPlan plan;
    private final List<SqlType> inputTypes;
    private final List<Conversion> conversions = new ArrayList<>();

    /** One row for each column that the input leaves out; null for the others. */
    private final @Nullable Column[] defaults;

    private final SharedStrings strings;
    private final PartitionRouter router;
    private final BucketWriter buckets;
    private final int worker;
    private final Lease lease;
    private final AtomicLong progress;
    private SkippedRows skipped;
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
        ZoneId zone = plan.options().zone();
        for (ColumnDefinition target : plan.targetColumns()) {
            conversions.add(new Conversion(inputTypes.get(conversions.size()), target, zone));
        }
        List<ColumnDefinition> columns = plan.table().definition().storedColumns();
        defaults = new Column[columns.size()];
        for (int position = 0; position < defaults.length; position++) {
            if (!plan.targets().contains(position)) {
                defaults[position] = Defaults.value(columns.get(position), plan.startTime(), zone);
            }
        }
        if (plan.kind() == LoadPlan.Kind.DELETE) {
            defaults[plan.table().definition().storedPosition(TableDefinition.DELETE_SIGN)] =
                    new LongColumn(new long[] {1}, null);
        }
        this.worker = worker;
        strings = new SharedStrings(columns);
        router = new PartitionRouter(plan);
        buckets = new BucketWriter(plan, router.partitions(), worker, memory);
        progress = Load.progress(plan.id());
        skipped = new SkippedRows(plan.skippedRowsDirectory());
        lease = plan.claim().hold();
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
        Column[] columns = new Column[defaults.length];
        for (int index = 0; index < conversions.size(); index++) {
            columns[plan.targets().get(index)] =
                    conversions.get(index).convert(input.column(index), problems);
        }
        for (int position = 0; position < columns.length; position++) {
            Column value = defaults[position];
            if (value != null) {
                columns[position] = value.gather(new int[input.rows()]);
            }
        }
        Block rows = strings.share(new Block(input.rows(), columns));
        int[] partitions = router.route(rows, problems);
        if (!problems.isEmpty()) {
            skip(input, problems, places);
            int[] kept =
                    IntStream.range(0, input.rows())
                            .filter(row -> problems.get(row) == null)
                            .toArray();
            rows = rows.gather(kept);
            int[] all = partitions;
            partitions = Arrays.stream(kept).map(row -> all[row]).toArray();
        }
        buckets.add(rows, partitions);
        rowsInPart += rows.rows();
        rowsSeen += input.rows();
        progress.addAndGet(input.rows());
    }

    /** Makes all rows so far durable and hands them over. More rows may follow. */
    public LoadPart finishPart() throws IOException {
        skipped.finish();
        List<DataFile> files = buckets.finish();
        Set<Integer> used =
                files.stream().map(file -> file.bucket().partition()).collect(Collectors.toSet());
        List<TableMetadata.Partition> madeUp =
                router.partitions().stream()
                        .filter(partition -> partition.id() < 0 && used.contains(partition.id()))
                        .toList();
        LoadPart part =
                new LoadPart(
                        worker, files, madeUp, rowsInPart, skipped.count(), skipped.firstProblem());
        // From here on the committer's lease serves, and a stream must not hold up clean-up.
        lease.close();
        rowsInPart = 0;
        skipped = new SkippedRows(plan.skippedRowsDirectory());
        return part;
    }

    /** Removes whatever was written and not handed over. */
    @Override
    public void close() throws IOException {
        try (lease;
                buckets) {
            skipped.discard();
        }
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
                        ("%s: %s. Nothing was loaded. Correct the row, or set a max filter ratio to"
                                        + " skip such rows.")
                                .formatted(places.apply(row), problem));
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
