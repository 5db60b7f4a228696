package dev.mullion.cli.remote;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.CollectedChanges;
import dev.mullion.cli.cluster.Results;
import dev.mullion.sql.Mullion;
import dev.mullion.store.Warehouse;
import org.apache.flink.client.cli.ExecutionConfigAccessor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster whose TaskManagers are other processes, which reach the same warehouse. */
abstract class OutsideCluster implements Cluster {
    private final StreamExecutionEnvironment submitter;
    private final Configuration defaults;

    OutsideCluster(StreamExecutionEnvironment submitter) {
        this.submitter = submitter;
        this.defaults = Mullion.batchSettings(submitter.getConfiguration());
    }

    @Override
    public Configuration jobDefaults() {
        return defaults.clone();
    }

    @Override
    public JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
            throws Exception {
        job.addJars(ExecutionConfigAccessor.fromConfiguration(settings).getJars());
        return submitter.executeAsync(job);
    }

    @Override
    public Results results(Warehouse warehouse) {
        return new SpooledResults(warehouse);
    }

    @Override
    public Results changes(ReadableConfig settings) {
        return new CollectedChanges(settings);
    }
}
