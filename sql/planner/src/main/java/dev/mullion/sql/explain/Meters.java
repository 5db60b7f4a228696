package dev.mullion.sql.explain;

import dev.mullion.runtime.meter.Figure;
import dev.mullion.sql.block.BlockRel;
import dev.mullion.sql.job.JobPlan;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Exchange;

/** Adds row counters to a physical plan. */
public final class Meters {
    private final IdentityHashMap<RelNode, RelNode> metered = new IdentityHashMap<>();

    private Meters() {}

    /** Puts a counter before each sink, which {@link #total} reads. */
    public static void addBeforeSinks(JobPlan plan) {
        for (RelNode sink : plan.sinks()) {
            sink.replaceInput(0, new MeterNode(sink.getInput(0), step(sink), false));
        }
    }

    public static long total(Figure figure, Map<String, Object> accumulators, RelNode sink) {
        return figure.total(accumulators, step(sink)).orElse(0);
    }

    /** Puts a counter after each node, which reports under that node's {@link #step}. */
    static void addEverywhere(JobPlan plan) {
        plan.sinks().forEach(new Meters()::meterInputs);
    }

    static String step(RelNode node) {
        return String.valueOf(node.getId());
    }

    /** Changes nodes in place: a copy would get a new id, and operators report under the id. */
    private void meterInputs(RelNode node) {
        boolean takesRows = !(node instanceof BlockRel);
        for (int i = 0; i < node.getInputs().size(); i++) {
            RelNode input = metered(node.getInput(i));
            if (takesRows) {
                node.replaceInput(i, input);
            }
        }
    }

    private RelNode metered(RelNode node) {
        RelNode result = metered.get(node);
        if (result == null) {
            meterInputs(node);
            if (node instanceof Exchange && !(node instanceof BlockRel)) {
                // It has no operator, and Flink must find it right beneath its consumer.
                node.replaceInput(0, new MeterNode(node.getInput(0), step(node), true));
                result = node;
            } else {
                result = new MeterNode(node, step(node), false);
            }
            metered.put(node, result);
        }
        return result;
    }
}
