package dev.mullion.cli.remote;

import static java.util.Objects.requireNonNull;

import dev.mullion.cli.cluster.Results;
import dev.mullion.runtime.result.SpoolRows;
import dev.mullion.sql.job.GatheringSink;
import dev.mullion.sql.job.RowValues;
import dev.mullion.store.Scratch;
import dev.mullion.store.Warehouse;
import dev.mullion.store.io.Location;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Reads a query's rows once its job has finished. Large results pass through the warehouse. */
@SuppressWarnings("NullAway.Init") // A session calls sink, open and take in this order.
final class SpooledResults implements Results {
    private final Scratch scratch;
    private final Location directory;
    private ZoneId zone;
    private RowType type;
    private RowValues values;
    private JobClient job;
    private CompletableFuture<JobExecutionResult> outcome;
    private @Nullable Iterator<?> pieces;

    SpooledResults(Warehouse warehouse) {
        scratch = new Scratch(warehouse);
        directory = scratch.directory();
    }

    @Override
    public DynamicTableSink sink(ZoneId sessionZone) {
        zone = sessionZone;
        return new GatheringSink(
                rowType -> {
                    type = rowType;
                    return new SpoolRows(rowType, directory);
                });
    }

    @Override
    public void open(Supplier<JobClient> starter) {
        job = starter.get();
        outcome = job.getJobExecutionResult();
        values = new RowValues(requireNonNull(type), zone, false);
        values.open(Thread.currentThread().getContextClassLoader());
    }

    @Override
    public List<@Nullable Object[]> take() throws Exception {
        if (pieces == null) {
            pieces = SpoolRows.pieces(outcome.get().getAllAccumulatorResults()).iterator();
        }
        if (!pieces.hasNext()) {
            return List.of();
        }
        return SpoolRows.read(pieces.next(), type, directory).stream()
                .<@Nullable Object[]>map(values::of)
                .toList();
    }

    @Override
    public void close() {
        pieces = Collections.emptyIterator();
        if (!outcome.isDone()) {
            var unused = job.cancel();
        }
        var unused = outcome.whenComplete((result, failure) -> scratch.close());
    }
}
