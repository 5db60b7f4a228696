package dev.mullion.runtime.window;

import dev.mullion.columnar.stream.Bundle;
import dev.mullion.columnar.stream.StreamPlan;
import dev.mullion.udf.rows.ImmutableTypeInfo;
import java.io.Serializable;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Lays a streaming window out as Flink operators: one that bundles rows by bin in the input's task,
 * and a keyed one that evaluates them.
 *
 * @param signature tells the window's state from that of any other
 * @param ttlMillis how long a partition that gets no rows is kept, or 0 for ever
 */
public record StreamDataflow(
        StreamPlan plan,
        RowType inputType,
        RowType outputType,
        Hold hold,
        String signature,
        long intervalMillis,
        long ttlMillis)
        implements Serializable {

    /**
     * Whether the watermark stays behind the rows that wait, as it must if they keep their time.
     */
    public enum Hold {
        NONE,
        QUIET,
        /** A long hold is logged, since it holds up the operators that follow. */
        REPORTED
    }

    private static final TypeInformation<Bundle> BUNDLES =
            new ImmutableTypeInfo<>(
                    Bundle.class,
                    StreamSerializers.Bundles::write,
                    StreamSerializers.Bundles::read);

    public OneInputTransformation<Bundle, RowData> after(Transformation<RowData> input) {
        KeySelector<Bundle, Integer> keys = KeyedStreamState::keyOf;
        Transformation<Bundle> bundles =
                new OneInputTransformation<>(
                        input,
                        "WindowBundles",
                        new BundlingOperator(this),
                        BUNDLES,
                        input.getParallelism(),
                        false);
        OneInputTransformation<Bundle, RowData> window =
                new OneInputTransformation<>(
                        new PartitionTransformation<>(
                                bundles,
                                new KeyGroupStreamPartitioner<>(
                                        keys,
                                        KeyGroupRangeAssignment
                                                .DEFAULT_LOWER_BOUND_MAX_PARALLELISM)),
                        "Window",
                        new StreamWindowOperator(this),
                        InternalTypeInfo.of(outputType),
                        ExecutionConfig.PARALLELISM_DEFAULT,
                        false);
        window.setStateKeySelector(keys);
        window.setStateKeyType(BasicTypeInfo.INT_TYPE_INFO);
        return window;
    }
}
