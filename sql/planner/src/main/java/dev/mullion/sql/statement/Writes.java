package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.sink.RowSink;
import dev.mullion.runtime.meter.Figure;
import dev.mullion.sql.explain.Meters;
import dev.mullion.sql.job.JobPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.planner.plan.nodes.calcite.Sink;

/** Runs the INSERTs that Flink plans as one job: streams, statement sets, and other connectors'. */
public final class Writes {
    /** Flink reports such a job as finished, but what comes after it in a script must not run. */
    public static final String STOPPED =
            "The stream was stopped with a savepoint before its input had ended.";

    private Writes() {}

    public static Answer.Done run(Planner planner, List<ModifyOperation> inserts) {
        JobPlan plan = JobPlan.of(planner, inserts);
        Meters.addBeforeSinks(plan);
        Map<String, Object> figures = plan.run();
        long rows = 0;
        List<String> warnings = new ArrayList<>();
        for (RelNode sink : plan.sinks()) {
            if (Meters.total(Figure.UNFINISHED, figures, sink) > 0) {
                throw new UserError(STOPPED);
            }
            if (sink instanceof Sink node && node.tableSink() instanceof RowSink stored) {
                Answer.Done loaded =
                        stored.result()
                                .map(result -> Loads.answer(result, List.of()))
                                .orElse(Answer.OK);
                rows += loaded.affected();
                warnings.addAll(loaded.warnings());
            } else {
                rows += Meters.total(Figure.ROWS, figures, sink);
            }
        }
        return new Answer.Done(rows, warnings);
    }
}
