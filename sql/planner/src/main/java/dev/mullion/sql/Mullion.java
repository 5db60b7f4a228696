package dev.mullion.sql;

import dev.mullion.connector.MullionCatalog;
import dev.mullion.sql.planner.MullionEnvironment;
import dev.mullion.store.Warehouse;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.config.TableConfigOptions;

/** The way into Mullion for a Java program. */
public final class Mullion {
    /** The name of the warehouse's catalog. */
    public static final String CATALOG = "internal";

    private Mullion() {}

    /**
     * An environment in Mullion's dialect and batch mode, whose current catalog is the warehouse.
     * Its jobs run where Flink would run them: on the cluster that has started the program, or else
     * in this process.
     */
    public static TableEnvironment tableEnvironment(String warehouse) {
        return tableEnvironment(warehouse, new Configuration());
    }

    /** Likewise, with Flink settings that override the cluster's and our defaults. */
    public static TableEnvironment tableEnvironment(String warehouse, Configuration settings) {
        StreamExecutionEnvironment jobs =
                StreamExecutionEnvironment.getExecutionEnvironment(settings);
        Configuration all = batchSettings(jobs.getConfiguration());
        all.set(TableConfigOptions.TABLE_DML_SYNC, true).addAll(settings);
        jobs.configure(all);
        MullionEnvironment tables = MullionEnvironment.create(jobs);
        tables.registerCatalog(CATALOG, new MullionCatalog(CATALOG, Warehouse.open(warehouse)));
        tables.useCatalog(CATALOG);
        return tables;
    }

    /**
     * A cluster's settings, for batch jobs. Unless they name a restart strategy, a job outlasts the
     * loss of a TaskManager, and gives up on a fault that has persisted for about half a minute.
     */
    public static Configuration batchSettings(ReadableConfig cluster) {
        Configuration settings = new Configuration();
        if (cluster.getOptional(RestartStrategyOptions.RESTART_STRATEGY).isEmpty()) {
            settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
                    .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, 5)
                    .set(
                            RestartStrategyOptions
                                    .RESTART_STRATEGY_EXPONENTIAL_DELAY_BACKOFF_MULTIPLIER,
                            2.0);
        }
        settings.addAll(Configuration.fromMap(cluster.toMap()));
        return settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
    }
}
