package dev.mullion.cli.remote;

import java.time.Duration;
import java.util.UUID;
import org.apache.flink.client.cli.ClientOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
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
     * of another statement. So no two attempts use the same names.
     */
    @Override
    public JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader)
            throws Exception {
        job.setJobName(job.getJobName() + " (" + attempt + ")");
        return super.submit(job, settings, loader);
    }
}
