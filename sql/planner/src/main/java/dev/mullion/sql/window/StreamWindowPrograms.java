package dev.mullion.sql.window;

import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.sql.rel.Rules;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.nodes.FlinkConventions;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.plan.optimize.program.StreamOptimizeContext;

/** Puts the window rules into the streaming optimizer, ahead of Flink's own. */
public final class StreamWindowPrograms {

    private StreamWindowPrograms() {}

    public static void install(
            FlinkChainedProgram<StreamOptimizeContext> program, ReadableConfig config) {
        program.addBefore(
                FlinkStreamProgram.DEFAULT_REWRITE(),
                "window_aggregates",
                (root, context) -> WindowAggregates.expand(root));
        WindowPrograms.installLogical(program, config, Integer.MAX_VALUE);
        program.addBefore(
                FlinkStreamProgram.LOGICAL_REWRITE(),
                "stream_windows",
                (root, context) -> adopt(root, new TrialPlans(program, context), config));
        program.addLast(
                "awaited_windows", (root, context) -> AppendingWindowNode.markAwaited(root, false));
        Rules.add(
                program,
                FlinkStreamProgram.PHYSICAL(),
                Rules.converter(
                        StreamWindowNode.class,
                        FlinkConventions.LOGICAL(),
                        FlinkConventions.STREAM_PHYSICAL(),
                        StreamWindowPrograms::physical));
    }

    private static RelNode physical(
            StreamWindowNode window, RelTraitSet traits, List<RelNode> inputs) {
        return window.spec.mode() == Mode.CHANGELOG
                ? new ChangingWindowNode(traits, inputs.get(0), window.spec)
                : new AppendingWindowNode(traits, inputs.get(0), window.spec);
    }

    private static RelNode adopt(RelNode plan, TrialPlans trial, ReadableConfig config) {
        RelNode node = Rules.withInputs(plan, input -> adopt(input, trial, config));
        if (node instanceof LogicalWindowNode window
                && config.get(WindowOptions.STREAM_FLINK_RANKS)) {
            node = FlinkRanks.handOver(window, trial);
        }
        boolean appends = config.get(WindowOptions.STREAM_APPEND_ONLY);
        return node instanceof LogicalWindowNode window
                ? StreamWindowNode.undecided(window, input -> appends && trial.onlyGrows(input))
                : node;
    }
}
