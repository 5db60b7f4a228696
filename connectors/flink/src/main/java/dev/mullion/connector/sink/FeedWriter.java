package dev.mullion.connector.sink;

import dev.mullion.columnar.UserError;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** One of a load's writers. A row that does not fit would not fit after a restart either. */
final class FeedWriter<T> implements CommittingSinkWriter<T, Delivery> {
    /** A guess at the most writers of a wide job that share one process. */
    private static final int MAX_WRITERS_HERE =
            Math.max(16, Runtime.getRuntime().availableProcessors());

    private final LoadPlan plan;
    private final LoadWriter writer;
    private final LoadFeed.Input<T> input;

    FeedWriter(LoadPlan plan, LoadFeed<T> feed, TaskInfo task) {
        this.plan = plan;
        int writers = Math.min(task.getNumberOfParallelSubtasks(), MAX_WRITERS_HERE);
        writer =
                new LoadWriter(
                        plan,
                        feed.types(),
                        task.getIndexOfThisSubtask(),
                        LoadWriter.defaultMemory(writers));
        input = feed.open(plan, writer);
    }

    @Override
    public void write(T record, Context context) throws IOException {
        try {
            input.add(record);
        } catch (UserError e) {
            throw new SuppressRestartsException(e);
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        try {
            input.flush();
        } catch (UserError e) {
            throw new SuppressRestartsException(e);
        }
    }

    /** Delivers even when there are no rows, or Flink would never commit an empty load. */
    @Override
    public Collection<Delivery> prepareCommit() throws IOException {
        if (input.holdsBack()) {
            return List.of(new Delivery(plan.id(), List.of(), null, 0));
        }
        List<LoadPart> parts = writer.finishParts();
        return List.of(new Delivery(plan.id(), parts, input.advance(), 0));
    }

    @Override
    public void close() throws IOException {
        try (writer) {
            input.close();
        }
    }
}
