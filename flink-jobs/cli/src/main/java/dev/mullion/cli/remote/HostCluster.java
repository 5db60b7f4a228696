package dev.mullion.cli.remote;

import dev.mullion.columnar.UserError;
import dev.mullion.store.load.RunLog;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.flink.client.cli.ClientOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The cluster of the {@code flink run} or the application that has started this program. */
public final class HostCluster extends OutsideCluster {
    /** By default an application looks for the end of each job every two seconds. */
    private static final Duration POLL = Duration.ofMillis(50);

    private final String attempt = UUID.randomUUID().toString().substring(0, 8);

    /** A setting of the submitter can be changed, but not removed. */
    private boolean keepsSavepoint;

    public HostCluster() {
        super(
                StreamExecutionEnvironment.getExecutionEnvironment(
                        new Configuration().set(ClientOptions.CLIENT_RETRY_PERIOD, POLL)));
    }

    /**
     * After a failover Flink answers a job with the earlier one of the same name, which may be that
     * of another statement. So no two attempts use the same names, except for a stream, which must
     * go on from the earlier job's checkpoint.
     */
    @Override
    public JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
            throws Exception {
        if (keepsSavepoint
                && job.getJobType() == JobType.STREAMING
                && !job.getSavepointRestoreSettings().restoreSavepoint()) {
            throw new UserError(
                    "Flink would start this stream from the savepoint of an earlier statement. Run it in a script of its own, or before that statement.");
        }
        OptionalInt statement = RunLog.statementUnderWay();
        String mark =
                job.getJobType() == JobType.STREAMING && statement.isPresent()
                        ? "statement " + statement.getAsInt()
                        : attempt;
        job.setJobName(job.getJobName() + " (" + mark + ")");
        return super.submit(job, settings, loader);
    }

    /** Only the one submitter knows the jobs of earlier attempts. */
    @Override
    StreamExecutionEnvironment restoring(Configuration restore) {
        keepsSavepoint |=
                submitter
                        .getConfiguration()
                        .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                        .isEmpty();
        submitter.configure(restore);
        return submitter;
    }
}
