package dev.mullion.sql.statement;

import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.source.RebuiltFiles;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.Scratch;
import dev.mullion.store.Warehouse;
import dev.mullion.store.index.Rebuild;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.operations.SourceQueryOperation;

/** Runs a back-fill or the rewriting of a DELETE, as a job unless it is small. */
public final class Rebuilds {
    public static final ConfigOption<Long> ROWS_IN_PLACE =
            ConfigOptions.key("mullion.rebuild.rows-in-place")
                    .longType()
                    .defaultValue(100_000L)
                    .withDescription(
                            "A back-fill or DELETE that rewrites more rows runs as a job.");

    private Rebuilds() {}

    public static void run(Rebuild rebuild, Warehouse warehouse, PlanningContext context) {
        try (rebuild) {
            if (rebuild.rows() <= context.config().get(ROWS_IN_PLACE)) {
                rebuild.run();
                return;
            }
            ContextResolvedTable files =
                    ContextResolvedTable.anonymous(
                            "rebuild", ProvidedTable.of(new RebuiltFiles(rebuild.tasks())));
            try (Scratch scratch = new Scratch(warehouse)) {
                rebuild.commit(
                        SpooledColumn.read(
                                context.planner(),
                                new SourceQueryOperation(files),
                                scratch,
                                RebuiltFiles::file));
            }
        }
    }
}
