package dev.mullion.cli.window;

import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.plan.Context;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.legacy.SinkFunctionProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** Tables whose rows and watermarks a test feeds one by one, and whose changes it reads. */
@SuppressWarnings("deprecation") // Only the old source interface lets a test place each watermark.
public final class ScriptConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    static final Object IDLE = new Object();
    static final Object END = new Object();

    /** Rows, watermarks, durations to pause for, latches to open on the way, and those two. */
    static final BlockingQueue<Object> INPUT = new LinkedBlockingQueue<>();

    static final BlockingQueue<Row> OUTPUT = new LinkedBlockingQueue<>();

    @Override
    public String factoryIdentifier() {
        return "script";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return new Input(
                context.getPhysicalRowDataType(),
                context.getCatalogTable().getOptions().containsKey("updating"));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Changes(context.getPhysicalRowDataType());
    }

    private record Input(DataType type, boolean updating)
            implements ScanTableSource, SupportsSourceWatermark {
        @Override
        public ChangelogMode getChangelogMode() {
            return updating ? ChangelogMode.all() : ChangelogMode.insertOnly();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return SourceFunctionProvider.of(
                    new Player(context.createDataStructureConverter(type)), false);
        }

        @Override
        public void applySourceWatermark() {}

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "script";
        }
    }

    private static final class Player implements SourceFunction<RowData> {
        private final DynamicTableSource.DataStructureConverter converter;
        private volatile boolean cancelled;

        Player(DynamicTableSource.DataStructureConverter converter) {
            this.converter = converter;
        }

        @Override
        public void run(SourceContext<RowData> out) throws InterruptedException {
            while (!cancelled) {
                Object event = INPUT.poll(5, TimeUnit.MILLISECONDS);
                if (END.equals(event)) {
                    return;
                } else if (event instanceof Row row) {
                    out.collect((RowData) converter.toInternal(row));
                } else if (event instanceof Watermark watermark) {
                    out.emitWatermark(watermark);
                } else if (IDLE.equals(event)) {
                    out.markAsTemporarilyIdle();
                } else if (event instanceof Duration pause) {
                    Thread.sleep(pause.toMillis());
                } else if (event instanceof CountDownLatch reached) {
                    reached.countDown();
                }
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }

    private record Changes(DataType type) implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return requested;
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkFunctionProvider.of(
                    new Recorder(context.createDataStructureConverter(type)));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "script";
        }
    }

    private record Recorder(DynamicTableSink.DataStructureConverter converter)
            implements SinkFunction<RowData> {
        @Override
        public void invoke(RowData row, SinkFunction.Context context) {
            OUTPUT.add((Row) Objects.requireNonNull(converter.toExternal(row)));
        }
    }
}
