package dev.mullion.cli.cluster;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.statement.Variables;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/** Sends one session's jobs to a cluster, and lets another thread cancel them. */
@SuppressWarnings("try")
public final class SessionEnvironment extends StreamExecutionEnvironment {
    private Cluster cluster;
    private volatile @Nullable JobClient latestJob;
    private volatile @Nullable String cancellation;

    public SessionEnvironment(Cluster cluster) {
        super(cluster.jobDefaults());
        this.cluster = cluster;
    }

    @Override
    public JobClient executeAsync(StreamGraph graph) throws Exception {
        checkNotCancelled();
        if (graph.getJobType() == JobType.BATCH) {
            // A session's savepoint is meant for its streams.
            graph.setSavepointRestoreSettings(SavepointRestoreSettings.none());
            configuration.removeConfig(StateRecoveryOptions.SAVEPOINT_PATH);
        }
        JobClient job = cluster.submit(graph, configuration, getUserClassloader());
        latestJob = job;
        if (cancellation != null) {
            var unused = job.cancel();
        }
        cancelAfter(configuration.get(Variables.QUERY_TIMEOUT), job);
        return job;
    }

    /** The planner copies the session's settings in here, where they would outlast a RESET. */
    public void beginStatement(Cluster target) {
        cluster = target;
        configuration.keySet().forEach(configuration::removeKey);
        configuration.addAll(cluster.jobDefaults());
        latestJob = null;
        cancellation = null;
    }

    /** Stops the current statement's job, also if it has yet to start. */
    public void cancel(String message) {
        cancellation = message;
        JobClient job = latestJob;
        if (job != null) {
            var unused = job.cancel();
        }
    }

    public void checkNotCancelled() {
        String message = cancellation;
        if (message != null) {
            throw new UserError(message);
        }
    }

    private void cancelAfter(int seconds, JobClient job) {
        if (seconds > 0) {
            String message = "The statement ran longer than query_timeout (" + seconds + " s).";
            var unused =
                    job.getJobExecutionResult()
                            .orTimeout(seconds, TimeUnit.SECONDS)
                            .whenComplete(
                                    (result, failure) -> {
                                        if (failure instanceof TimeoutException) {
                                            cancel(message);
                                        }
                                    });
        }
    }
}
