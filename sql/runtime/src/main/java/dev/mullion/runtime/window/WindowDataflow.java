package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.BinStage;
import dev.mullion.columnar.exchange.ChunkStage;
import dev.mullion.columnar.exchange.Layout;
import dev.mullion.columnar.exchange.Parcel;
import dev.mullion.columnar.exchange.RangeStage;
import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Lays a window's stages out as Flink operators. No stage waits for a peer, so any scheduler can
 * run them, with as few slots as it likes.
 *
 * <pre>
 * scatter ═> bins                                  when bins are not shared
 * scatter ═> bins ═> ranges ═> chunks              when they may be
 *              └──── results ────┘
 * </pre>
 */
public record WindowDataflow(Layout layout, long bufferBytes, WindowSteps steps) {
    /** Weights for managed memory. Flink's own sorts, joins and aggregates ask for 128. */
    private static final int BIN_MEMORY = 384;

    private static final int LATER_STAGE_MEMORY = 192;

    private static final OutputTag<Parcel> RESULTS = new OutputTag<>("results", Parcels.TYPE);

    /**
     * @param columns the input's columns that the plan uses, in the plan's order
     */
    public Transformation<Block> over(
            Transformation<Block> input, int[] columns, TopRows.@Nullable Limit limit) {
        Transformation<Parcel> scattered =
                new OneInputTransformation<>(
                        input,
                        "WindowScatter",
                        new ScatterOperator(layout, columns, limit, steps),
                        Parcels.TYPE,
                        input.getParallelism(),
                        false);
        if (!layout.sharesBins()) {
            return stage(
                    "WindowBins",
                    Parcels.delivered(scattered),
                    ImmutableTypeInfo.BLOCKS,
                    BIN_MEMORY,
                    WindowDataflow::onlyStage);
        }
        Transformation<Parcel> bins =
                stage(
                        "WindowBins",
                        Parcels.delivered(scattered),
                        Parcels.TYPE,
                        BIN_MEMORY,
                        WindowDataflow::binStage);
        Transformation<Parcel> ranges =
                stage(
                        "WindowRanges",
                        Parcels.delivered(bins),
                        Parcels.TYPE,
                        LATER_STAGE_MEMORY,
                        WindowDataflow::rangeStage);
        Transformation<Parcel> both =
                new UnionTransformation<>(
                        List.of(
                                Parcels.delivered(new SideOutputTransformation<>(bins, RESULTS)),
                                Parcels.delivered(ranges)));
        return stage(
                "WindowChunks",
                both,
                ImmutableTypeInfo.BLOCKS,
                LATER_STAGE_MEMORY,
                WindowDataflow::chunkStage);
    }

    private <T> Transformation<T> stage(
            String name,
            Transformation<Parcel> input,
            TypeInformation<T> type,
            int memoryWeight,
            StageOperator.Factory<T> factory) {
        Transformation<T> stage =
                new OneInputTransformation<>(
                        input,
                        name,
                        new StageOperator<>(layout, bufferBytes, steps, factory),
                        type,
                        layout.workers(),
                        true);
        stage.declareManagedMemoryUseCaseAtOperatorScope(
                ManagedMemoryUseCase.OPERATOR, memoryWeight);
        return stage;
    }

    private static BinStage onlyStage(StageOperator<Block> host) {
        return new BinStage(
                host.layout(),
                host.store(),
                StageOperator.results(host),
                parcel -> {
                    throw new IllegalStateException(
                            "A bin was shared in a window that shares none");
                });
    }

    private static BinStage binStage(StageOperator<Parcel> host) {
        Consumer<Block> results = ChunkStage.resultsVia(host.worker(), host.sideParcels(RESULTS));
        return new BinStage(host.layout(), host.store(), results, StageOperator.parcels(host));
    }

    private static RangeStage rangeStage(StageOperator<Parcel> host) {
        Consumer<Parcel> out = StageOperator.parcels(host);
        return new RangeStage(
                host.layout(), host.store(), ChunkStage.resultsVia(host.worker(), out), out);
    }

    private static ChunkStage chunkStage(StageOperator<Block> host) {
        return new ChunkStage(
                host.layout(), host.worker(), host.store(), StageOperator.results(host));
    }
}
