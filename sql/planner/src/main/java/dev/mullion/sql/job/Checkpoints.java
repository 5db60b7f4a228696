package dev.mullion.sql.job;

import java.time.Duration;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.planner.plan.nodes.calcite.Sink;

/** Turns checkpoints on for a streaming job, unless the session or the cluster sets an interval. */
public final class Checkpoints {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** The sink of a job that is never restarted and commits nothing, so has no use for them. */
    public interface Needless extends DynamicTableSink {}

    private Checkpoints() {}

    public static void byDefault(
            StreamExecutionEnvironment jobs, ReadableConfig settings, List<RelNode> sinks) {
        boolean needless =
                sinks.stream()
                        .allMatch(
                                root ->
                                        root instanceof Sink sink
                                                && sink.tableSink() instanceof Needless);
        if (!needless
                && settings.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isEmpty()) {
            jobs.enableCheckpointing(INTERVAL.toMillis());
        }
    }
}
