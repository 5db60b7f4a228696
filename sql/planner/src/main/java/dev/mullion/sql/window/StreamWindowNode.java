package dev.mullion.sql.window;

import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.sql.window.StreamSpec.TimeUse;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelShuttle;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.flink.table.planner.calcite.RelTimeIndicatorConverter;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalRel;

/**
 * A logical window over a stream. Which columns are time attributes is known only when Flink's pass
 * over them gets here, so that is when the node learns how it will run.
 */
final class StreamWindowNode extends SingleRel implements FlinkLogicalRel {
    final StreamSpec spec;
    private final Predicate<RelNode> mayAppend;

    /**
     * @param mayAppend whether a window over this input may put each row out once
     */
    StreamWindowNode(
            RelTraitSet traits, RelNode input, StreamSpec spec, Predicate<RelNode> mayAppend) {
        super(input.getCluster(), traits, input);
        this.spec = spec;
        this.mayAppend = mayAppend;
    }

    @Override
    public RelNode accept(RelShuttle shuttle) {
        return shuttle instanceof RelTimeIndicatorConverter
                ? decide(getInput().accept(shuttle))
                : super.accept(shuttle);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        StreamWindowNode copy = new StreamWindowNode(traits, sole(inputs), spec, mayAppend);
        copy.rowType = rowType;
        return copy;
    }

    /** Until it is decided, the node keeps the type that the nodes above it expect. */
    static StreamWindowNode undecided(WindowNode window, Predicate<RelNode> mayAppend) {
        StreamWindowNode node =
                new StreamWindowNode(
                        window.getTraitSet(),
                        window.getInput(),
                        new StreamSpec(window.spec, Mode.CHANGELOG, TimeUse.DROPPED),
                        mayAppend);
        node.rowType = window.getRowType();
        return node;
    }

    @Override
    protected RelDataType deriveRowType() {
        return spec.rowType(getInput());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("spec", spec);
    }

    private RelNode decide(RelNode input) {
        WindowSpec window = spec.window();
        Mode mode = StreamSpec.modeOf(window, input.getRowType());
        if (mode == Mode.CHANGELOG || !mayAppend.test(input)) {
            return new StreamWindowNode(
                    traitSet,
                    input,
                    new StreamSpec(window, Mode.CHANGELOG, TimeUse.DROPPED),
                    mayAppend);
        }
        boolean keepsTime = window.passed().contains(window.order().get(0).getFieldIndex());
        StreamSpec whole =
                new StreamSpec(
                        window.passingAll(input),
                        mode,
                        keepsTime ? TimeUse.PASSED_ON : TimeUse.DROPPED);
        return window.pickFrom(
                new StreamWindowNode(traitSet, input, whole, mayAppend), getRowType());
    }
}
