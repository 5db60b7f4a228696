package dev.mullion.connector.kafka;

import dev.mullion.connector.message.MessageFormat;
import dev.mullion.connector.sink.LoadSink;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.Run;
import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One run of a Routine Load as a Flink job. Each worker reads, maps and writes its partitions. */
public record KafkaLoad(
        ClientSettings client,
        MessageFormat format,
        Mapping mapping,
        Batching batching,
        int maxWorkers) {

    /** A batch can end only at a checkpoint. */
    static final Duration TICK = Duration.ofSeconds(1);

    public void addTo(
            StreamExecutionEnvironment jobs, LoadPlan plan, Run run, Progress.Position start) {
        // It is never restored: the next run starts from the offsets in the table.
        jobs.configure(
                new Configuration()
                        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                        .set(PipelineOptions.OBJECT_REUSE, true)
                        .set(PipelineOptions.OPERATOR_CHAINING, true)
                        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, TICK));
        int workers =
                Math.min(
                        Math.min(maxWorkers, start.offsets().size()),
                        Math.max(1, jobs.getParallelism()));
        jobs.setParallelism(workers);
        jobs.fromSource(
                        new TopicSource(client, start),
                        WatermarkStrategy.noWatermarks(),
                        "Kafka topic " + start.topic(),
                        new GenericTypeInfo<>(Fetched.class))
                .sinkTo(
                        new LoadSink<>(
                                plan,
                                new MessageFeed(format, mapping, batching.among(workers), run)))
                .name(plan.name().toString());
    }
}
