package dev.mullion.sql.statement;

import dev.mullion.connector.LoadTables;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;

/** What INSERT, CREATE TABLE AS and the load command share. */
public final class Loads {
    private Loads() {}

    /**
     * @param columns the columns that the rows hold, or none for all
     */
    public static LoadOptions options(TableConfig config, List<String> columns, boolean overwrite) {
        double tolerance =
                config.get(Variables.INSERT_STRICT)
                        ? 0
                        : config.get(Variables.INSERT_MAX_FILTER_RATIO);
        return new LoadOptions(columns, overwrite, tolerance, config.getLocalTimeZone());
    }

    public static Answer.Done answer(LoadResult result, List<String> earlierWarnings) {
        List<String> warnings = new ArrayList<>(earlierWarnings);
        if (result.skipped() > 0) {
            warnings.add(
                    "Skipped rows: %d. They are listed in %s"
                            .formatted(result.skipped(), result.skippedRowsPath()));
        }
        return new Answer.Done(result.rows(), warnings);
    }

    /**
     * Runs a load's job. One that fails or is cancelled after its commit has still loaded its rows,
     * and an error would make the user load them again.
     */
    public static LoadResult outcome(Load load, Runnable job) {
        try {
            job.run();
        } catch (RuntimeException failure) {
            try {
                return load.result();
            } catch (RuntimeException notCommitted) {
                throw failure;
            }
        }
        return load.result();
    }

    public static LoadResult fill(Load load, QueryOperation query, PlanningContext context) {
        LoadPlan plan = load.plan();
        ModifyOperation write =
                write(plan.name(), plan.table().definition(), () -> load, query, context);
        return outcome(load, JobPlan.of(context.planner(), List.of(write))::run);
    }

    /** The query's rows into a load, for whoever runs the job. */
    public static ModifyOperation write(
            TableName name,
            TableDefinition table,
            Supplier<Load> load,
            QueryOperation query,
            PlanningContext context) {
        ResolvedCatalogTable sink =
                LoadTables.sink(name, table, load, query.getResolvedSchema(), context.config());
        return new SinkModifyOperation(ContextResolvedTable.anonymous(name.name(), sink), query);
    }
}
