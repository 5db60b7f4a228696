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
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster whose TaskManagers are other processes, which reach the same warehouse. */
abstract class OutsideCluster implements Cluster {
    final StreamExecutionEnvironment submitter;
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
        Configuration restore = new Configuration();
        if (job.getSavepointRestoreSettings().restoreSavepoint()) {
            SavepointRestoreSettings.toConfiguration(job.getSavepointRestoreSettings(), restore);
            return restoring(restore).executeAsync(job);
        }
        return submitter.executeAsync(job);
    }

    /** Flink takes the savepoint of a job from the settings of its submitter. */
    StreamExecutionEnvironment restoring(Configuration restore) {
        Configuration settings = Configuration.fromMap(submitter.getConfiguration().toMap());
        settings.addAll(restore);
        return new StreamExecutionEnvironment(settings);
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
