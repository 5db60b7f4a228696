package dev.mullion.cli.cluster;

import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows from its tasks to the session, within this process. Flink's own collect sink
 * would add an exchange, a socket and a client that polls. The tasks wait while the channel is
 * full.
 */
public final class ResultChannel implements AutoCloseable {
    private static final int MAX_BATCHES = 8;
    private static final Map<UUID, ResultChannel> OPEN = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final Deque<List<@Nullable Object[]>> batches = new ArrayDeque<>();
    private volatile @Nullable JobClient client;
    private @Nullable Throwable failure;
    private boolean ended;
    private boolean rowsArrived;
    private boolean closed;

    static ResultChannel find(UUID id) {
        ResultChannel channel = OPEN.get(id);
        if (channel == null) {
            throw new CancelTaskException();
        }
        return channel;
    }

    public DynamicTableSink sink(ZoneId zone) {
        return new ResultSink(id, zone);
    }

    /** Starts the job that writes to {@link #sink}. The rows end when the job does. */
    public void open(Supplier<JobClient> starter) {
        OPEN.put(id, this);
        try {
            JobClient started = starter.get();
            client = started;
            var unused =
                    started.getJobExecutionResult().whenComplete((result, thrown) -> end(thrown));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** The next rows, or none at the end. Throws the job's failure as soon as it is known. */
    public synchronized List<@Nullable Object[]> take()
            throws InterruptedException, ExecutionException {
        while (batches.isEmpty() && !ended) {
            wait();
        }
        if (failure != null) {
            throw new ExecutionException(failure);
        }
        notifyAll();
        return batches.isEmpty() ? List.of() : batches.remove();
    }

    synchronized void put(List<@Nullable Object[]> batch) throws InterruptedException {
        while (batches.size() >= MAX_BATCHES && !closed) {
            wait();
        }
        if (!closed) {
            rowsArrived = true;
            batches.add(batch);
            notifyAll();
        }
    }

    synchronized boolean rowsArrived() {
        return rowsArrived;
    }

    @Override
    public synchronized void close() {
        OPEN.remove(id);
        JobClient job = client;
        if (job != null && !ended && !closed) {
            var unused = job.cancel();
        }
        closed = true;
        notifyAll();
    }

    private synchronized void end(@Nullable Throwable jobFailure) {
        ended = true;
        failure = jobFailure;
        notifyAll();
    }
}
