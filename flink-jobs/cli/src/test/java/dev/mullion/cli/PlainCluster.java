package dev.mullion.cli;

import dev.mullion.sql.planner.MullionEnvironment;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Settings for the cluster that Flink itself starts for each job, in place of our embedded one. */
public final class PlainCluster {
    private PlainCluster() {}

    public static Configuration onLoopback() {
        return Configuration.fromMap(
                Map.of(
                        "rest.bind-address", "127.0.0.1",
                        "rest.bind-port", "0",
                        "jobmanager.bind-host", "127.0.0.1",
                        "taskmanager.bind-host", "127.0.0.1"));
    }

    /**
     * Three workers on two slots, whose tasks restart at once, unless the settings say otherwise.
     */
    public static TableEnvironment restarting(Map<String, String> settings) {
        Configuration all = onLoopback();
        all.setString("parallelism.default", "3");
        all.setString("taskmanager.numberOfTaskSlots", "2");
        all.setString("restart-strategy.type", "fixed-delay");
        all.setString("restart-strategy.fixed-delay.delay", "0s");
        settings.forEach(all::setString);
        return MullionEnvironment.create(all);
    }
}
