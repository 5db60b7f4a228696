package dev.mullion.cli.cluster;

import dev.mullion.store.Warehouse;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Where sessions run their jobs. Any number of sessions may share one. */
public interface Cluster {
    /** The cluster inside this process. */
    Cluster EMBEDDED = new InProcess();

    /** The settings with which a session starts. */
    Configuration jobDefaults();

    JobClient submit(StreamGraph job, Configuration settings, ClassLoader loader) throws Exception;

    /** A way back for the rows of one query. */
    Results results(Warehouse warehouse);

    /** Likewise for the changes of a stream, in a session with these settings. */
    Results changes(ReadableConfig settings);
}
