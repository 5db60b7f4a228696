package dev.mullion.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.block.Block;
import dev.mullion.connector.sink.LoadFeed;
import dev.mullion.connector.sink.LoadSink;
import dev.mullion.connector.source.Numbers;
import dev.mullion.connector.source.ScanTable;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.flink.api.common.BatchShuffleMode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A task that fails at any moment of a load is restarted, and each row is loaded once. */
class LoadRecoveryTest {
    private static final TableName NAME = new TableName("default", "t");
    private static final int ROWS = 60_000;
    private static final TableDefinition DEFINITION =
            TableDefinition.builder(List.of(ColumnDefinition.of("number", SqlType.BIGINT)))
                    .distribution(Distribution.hash(List.of("number"), 3))
                    .build();

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({
        "WRITING_ROWS, 4, ALL_EXCHANGES_BLOCKING",
        "WRITING_ROWS, 2, ALL_EXCHANGES_PIPELINED",
        "BEFORE_COMMIT, 1, ALL_EXCHANGES_BLOCKING",
        "AFTER_COMMIT, 1, ALL_EXCHANGES_BLOCKING",
        "AFTER_COMMIT, 1, ALL_EXCHANGES_PIPELINED"
    })
    void inBatch(FailingFiles.Moment moment, int chance, BatchShuffleMode shuffle)
            throws Exception {
        Configuration config = configuration();
        config.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        config.set(ExecutionOptions.BATCH_SHUFFLE_MODE, shuffle);
        config.set(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default);
        loadOnce(config, moment, chance, 0);
    }

    @ParameterizedTest
    @EnumSource(FailingFiles.Moment.class)
    void inAStreamWithCheckpoints(FailingFiles.Moment moment) throws Exception {
        Configuration config = configuration();
        config.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(20));
        loadOnce(config, moment, moment == FailingFiles.Moment.WRITING_ROWS ? 10 : 2, 100);
    }

    private void loadOnce(
            Configuration config, FailingFiles.Moment moment, int chance, long millisPerBlock)
            throws Exception {
        Location root =
                new Location(new FailingFiles(moment, chance), Location.local(directory).path());
        Warehouse warehouse = new Warehouse(root, Clock.systemUTC());
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(2, config);
        try (Load load =
                Load.intoNew(warehouse, NAME, DEFINITION, LoadOptions.strict(ZoneOffset.UTC))) {
            new ScanTable(new Numbers(ROWS, OptionalLong.empty()), true)
                    .blocks(env)
                    .filter(block -> pause(millisPerBlock))
                    .sinkTo(new LoadSink<>(load.plan(), new Blocks()));
            env.execute();
            assertThat(load.result().rows()).isEqualTo(ROWS);
        }
        assertThat(FailingFiles.CHANCES.get()).isGreaterThanOrEqualTo(chance);
        assertThat(
                        Scans.rows(warehouse, NAME).stream()
                                .mapToLong(Long::parseLong)
                                .sorted()
                                .toArray())
                .isEqualTo(LongStream.range(0, ROWS).toArray());
    }

    /** Slows a stream down, so that checkpoints fall inside its splits. */
    private static boolean pause(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return true;
    }

    private static Configuration configuration() {
        Configuration config = LocalFlink.configuration();
        config.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
        config.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
        return config;
    }

    private record Blocks() implements LoadFeed<Block> {
        @Override
        public List<SqlType> types() {
            return List.of(SqlType.BIGINT);
        }

        @Override
        public Input<Block> open(LoadPlan plan, LoadWriter writer) {
            return writer::write;
        }
    }
}
