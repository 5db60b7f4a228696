package dev.mullion.cli.cluster;

import dev.mullion.sql.statement.Variables;
import dev.mullion.store.Warehouse;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;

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
        return new ResultChannel(EmbeddedCluster.shared().lanes());
    }

    /** A job that can restart must hold its changes back until a checkpoint has them. */
    @Override
    public Results changes(ReadableConfig settings) {
        boolean restarts =
                settings.getOptional(RestartStrategyOptions.RESTART_STRATEGY)
                        .filter(name -> name.matches("(?i)none|off|disable"))
                        .isEmpty();
        return restarts ? new CollectedChanges(settings) : ResultChannel.ofStream();
    }
}
