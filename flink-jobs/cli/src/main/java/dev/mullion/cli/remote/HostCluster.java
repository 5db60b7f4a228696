package dev.mullion.cli.remote;

import dev.mullion.store.load.RunLog;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.flink.client.cli.ClientOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The cluster of the {@code flink run} or the application that has started this program. */
public final class HostCluster extends OutsideCluster {
    /** By default an application looks for the end of each job every two seconds. */
    private static final Duration POLL = Duration.ofMillis(50);

    private final String attempt = UUID.randomUUID().toString().substring(0, 8);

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
        submitter.configure(restore);
        return submitter;
    }
}
