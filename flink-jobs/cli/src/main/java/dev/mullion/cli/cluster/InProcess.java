package dev.mullion.cli.cluster;

import dev.mullion.sql.statement.Variables;
import dev.mullion.store.Warehouse;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.jspecify.annotations.Nullable;

/** Stands for the {@link EmbeddedCluster}, which starts only when a session asks for it. */
final class InProcess implements Cluster {
    /** The cost of an exchange grows with the square of its workers, so more take minutes. */
    private static final int MAX_WORKERS =
            Math.max(128, Runtime.getRuntime().availableProcessors());

    @Override
    public Configuration jobDefaults() {
        return EmbeddedCluster.shared().jobDefaults().set(Variables.MAX_WORKERS, MAX_WORKERS);
    }

    @Override
    public JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
            throws Exception {
        return EmbeddedCluster.shared().submit(job, settings, loader);
    }

    @Override
    public Results results(Warehouse warehouse) {
        ResultChannel channel = new ResultChannel();
        return new Results() {
            @Override
            public DynamicTableSink sink(ZoneId zone) {
                return channel.sink(zone);
            }

            @Override
            public void open(Supplier<JobClient> starter) {
                channel.open(starter);
            }

            @Override
            public List<@Nullable Object[]> take() throws Exception {
                return channel.take();
            }

            @Override
            public void close() {
                channel.close();
            }
        };
    }
}
