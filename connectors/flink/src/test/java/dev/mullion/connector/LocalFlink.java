package dev.mullion.connector;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;

/** Settings for a Flink cluster inside a test, which listens on loopback only. */
final class LocalFlink {
    private static final String LOOPBACK = "127.0.0.1";

    private LocalFlink() {}

    static Configuration configuration() {
        return new Configuration()
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    }
}
