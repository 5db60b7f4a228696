package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.connector.JavaSerializer;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.SerializableSupplier;

/** Runs a scan as a Flink source, which emits its blocks or their rows. */
public final class ScanSource<T>
        implements Source<T, Share, List<Share>>, DynamicParallelismInference {
    /** What one worker should get when Flink is left to choose how many there are. */
    private static final long ROWS_PER_WORKER = 1 << 20;

    private final Division division;
    private final long limit;
    private final SerializableSupplier<BiConsumer<Block, ReaderOutput<T>>> emitters;

    private ScanSource(
            Division division,
            long limit,
            SerializableSupplier<BiConsumer<Block, ReaderOutput<T>>> emitters) {
        this.division = division;
        this.limit = limit;
        this.emitters = emitters;
    }

    /** Each worker stops after {@code limit} rows. */
    public static DataStream<Block> blocks(
            StreamExecutionEnvironment env, Scan scan, long limit, String name) {
        return blocks(env, new Division(scan, 0), limit, name);
    }

    static DataStreamSource<Block> blocks(
            StreamExecutionEnvironment env, Division division, long limit, String name) {
        return env.fromSource(
                new ScanSource<Block>(division, limit, () -> (block, out) -> out.collect(block)),
                WatermarkStrategy.noWatermarks(),
                name,
                ImmutableTypeInfo.BLOCKS);
    }

    /** A stream that ends at once, to start an operator that does its own reading. */
    public static <T> DataStreamSource<T> nothing(
            StreamExecutionEnvironment env, TypeInformation<T> type, String name) {
        Scan none = new Numbers(0, OptionalLong.empty()).plan(ScanRequest.all(0)).scan();
        return env.fromSource(
                new ScanSource<T>(new Division(none, 0), 0, () -> (block, out) -> {}),
                WatermarkStrategy.noWatermarks(),
                name,
                type);
    }

    static Source<RowData, ?, ?> rows(Division division, long limit, RowType type) {
        return new ScanSource<>(division, limit, () -> rowEmitter(new BlockRow(type)));
    }

    private static BiConsumer<Block, ReaderOutput<RowData>> rowEmitter(BlockRow view) {
        return (block, out) -> {
            view.pointTo(block);
            for (int row = 0; row < block.rows(); row++) {
                out.collect(view.moveTo(row));
            }
        };
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public int inferParallelism(Context context) {
        return (int)
                Math.min(
                        context.getParallelismInferenceUpperBound(),
                        division.scan().rows() / ROWS_PER_WORKER + 1);
    }

    @Override
    public SourceReader<T, Share> createReader(SourceReaderContext context) {
        return new ShareReader<>(emitters.get(), limit);
    }

    @Override
    public SplitEnumerator<Share, List<Share>> createEnumerator(
            SplitEnumeratorContext<Share> context) {
        return restoreEnumerator(context, Share.divide(division, context.currentParallelism()));
    }

    @Override
    public SplitEnumerator<Share, List<Share>> restoreEnumerator(
            SplitEnumeratorContext<Share> context, List<Share> pending) {
        return new ShareEnumerator<>(context, pending, division.scan().claim());
    }

    @Override
    public SimpleVersionedSerializer<Share> getSplitSerializer() {
        return new JavaSerializer<>();
    }

    @Override
    public SimpleVersionedSerializer<List<Share>> getEnumeratorCheckpointSerializer() {
        return new JavaSerializer<>();
    }
}
