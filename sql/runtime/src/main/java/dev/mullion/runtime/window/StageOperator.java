package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.BlockStore;
import dev.mullion.columnar.exchange.Layout;
import dev.mullion.columnar.exchange.Parcel;
import dev.mullion.columnar.exchange.Stage;
import dev.mullion.columnar.window.ForeignAggregate;
import dev.mullion.runtime.meter.Figure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.runtime.operators.TableStreamOperator;
import org.apache.flink.table.runtime.util.LazyMemorySegmentPool;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/** Runs one {@link Stage} of a window on one worker, with Flink's memory and spill folders. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class StageOperator<T> extends TableStreamOperator<T>
        implements OneInputStreamOperator<Parcel, T>, BoundedOneInput {
    /** Makes the stage once its operator is open. */
    interface Factory<T> extends Serializable {
        Stage create(StageOperator<T> host);
    }

    private final Layout layout;
    private final long bufferBytes;
    private final WindowSteps steps;
    private final Factory<T> factory;
    private final List<AutoCloseable> resources = new ArrayList<>();
    private transient ManagedBlockStore store;
    private transient Stage stage;
    private transient LongCounter busy;

    StageOperator(Layout layout, long bufferBytes, WindowSteps steps, Factory<T> factory) {
        this.layout = layout;
        this.bufferBytes = bufferBytes;
        this.steps = steps;
        this.factory = factory;
    }

    @Override
    public void open() throws Exception {
        super.open();
        busy = counter(Figure.BUSY_NANOS, steps.evaluation());
        Environment environment = getContainingTask().getEnvironment();
        MemoryManager memory = environment.getMemoryManager();
        int pages = (int) (Math.min(computeMemorySize(), bufferBytes) / memory.getPageSize());
        store =
                new ManagedBlockStore(
                        new PagedLog(new LazyMemorySegmentPool(this, memory, pages)),
                        environment.getIOManager().createChannel().getPathFile().toPath(),
                        counter(Figure.SPILLED_BYTES, steps.sort())::add);
        resources.add(store);
        for (var call : layout.plan().calls()) {
            if (call instanceof ForeignAggregate foreign
                    && foreign.factory() instanceof FlinkAggregate aggregate) {
                resources.add(aggregate.open(getRuntimeContext()));
            }
        }
        stage = factory.create(this);
    }

    Layout layout() {
        return layout;
    }

    BlockStore store() {
        return store;
    }

    int worker() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    /** The window's results, from its last stage. */
    static Consumer<Block> results(StageOperator<Block> host) {
        LongCounter sorted = host.counter(Figure.ROWS, host.steps.sort());
        LongCounter evaluated = host.counter(Figure.ROWS, host.steps.evaluation());
        return block -> {
            sorted.add(block.rows());
            evaluated.add(block.rows());
            long start = System.nanoTime();
            host.output.collect(new StreamRecord<>(block));
            // The chained operators' time is not ours.
            host.busy.add(start - System.nanoTime());
        };
    }

    static Consumer<Parcel> parcels(StageOperator<Parcel> host) {
        return host.counted(parcel -> host.output.collect(new StreamRecord<>(parcel)));
    }

    Consumer<Parcel> sideParcels(OutputTag<Parcel> tag) {
        return counted(parcel -> output.collect(tag, new StreamRecord<>(parcel)));
    }

    @Override
    public void processElement(StreamRecord<Parcel> element) {
        Parcel parcel = element.getValue();
        if (parcel.worker() != worker()) {
            throw new IllegalStateException(
                    "Worker " + worker() + " got the rows of worker " + parcel.worker());
        }
        long start = System.nanoTime();
        stage.accept(parcel);
        busy.add(System.nanoTime() - start);
    }

    @Override
    public void endInput() {
        long start = System.nanoTime();
        stage.finish();
        busy.add(System.nanoTime() - start);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(resources);
        super.close();
    }

    private Consumer<Parcel> counted(Consumer<Parcel> out) {
        LongCounter bytes = counter(Figure.SHUFFLED_BYTES, steps.shuffle());
        return parcel -> {
            // Results stay on their worker.
            bytes.add(parcel.kind() == Parcel.Kind.RESULT ? 0 : parcel.bytes().length);
            out.accept(parcel);
        };
    }

    private LongCounter counter(Figure figure, String step) {
        return figure.counter(getRuntimeContext(), step);
    }
}
