package dev.mullion.sql.group;

import dev.mullion.runtime.group.GroupSteps;
import dev.mullion.sql.block.BlockRel;
import dev.mullion.sql.block.InPlace;
import dev.mullion.sql.explain.SelfExplaining;
import dev.mullion.sql.join.Fusing;
import dev.mullion.sql.join.Placed;
import dev.mullion.sql.join.Placement;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalRel;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY on blocks, first in Flink's logical convention and then in its physical one. It asks
 * nothing of its input, as it shuffles by itself. Being a Calcite {@code Aggregate}, it has Flink's
 * estimates; being none of Flink's own nodes, it is left alone by Flink's rules.
 */
final class GroupNode extends Aggregate
        implements FlinkLogicalRel, BlockRel, SelfExplaining, Placed, Fusing {
    /** How the rows of a group come together. */
    enum Route {
        /** By a shuffle; to one worker if there are no keys. */
        SHUFFLED,
        /** They are in one bucket. */
        PLACED,
        /** They are so few that one worker reads them all. */
        SMALL
    }

    /** Partial aggregation shares the work evenly, and a shuffle of its states costs little. */
    private static final double MAX_SKEW = 1.5;

    final Route route;

    /** How many tables of groups the whole query may fill at once on a worker. */
    final int tables;

    /** Whether it computes its input itself, and so groups one bucket at a time. */
    boolean fused;

    GroupNode(
            RelTraitSet traits,
            RelNode input,
            ImmutableBitSet keys,
            List<AggregateCall> calls,
            Route route,
            int tables) {
        super(input.getCluster(), traits, List.of(), input, keys, null, calls);
        this.route = route;
        this.tables = tables;
    }

    boolean endsOnOneWorker() {
        return route == Route.SMALL || groupSet.isEmpty();
    }

    @Override
    public void allowFusion() {
        fused = route == Route.PLACED;
    }

    GroupSteps stepIds() {
        return new GroupSteps(getId(), getInput().getId());
    }

    @Override
    public Aggregate copy(
            RelTraitSet traits,
            RelNode input,
            ImmutableBitSet keys,
            @Nullable List<ImmutableBitSet> sets,
            List<AggregateCall> calls) {
        return new GroupNode(traits, input, keys, calls, route, tables);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("route", route);
    }

    /** Flink's own works only for classes that are named like its nodes. */
    @Override
    public String getRelDetailedDescription() {
        return "Group(keys=" + groupSet + ", calls=" + getAggCallList() + ")";
    }

    @Override
    public ExecNode<?> translateToExecNode() {
        return new GroupExecNode(this);
    }

    @Override
    public List<Step> steps(Surroundings surroundings) {
        return new GroupLines(this, surroundings).steps();
    }

    @Override
    public RelNode place() {
        return endsOnOneWorker()
                ? this
                : InPlace.input(getInput(), groupSet.asList(), MAX_SKEW)
                        .<RelNode>map(
                                placed ->
                                        new GroupNode(
                                                traitSet,
                                                placed,
                                                groupSet,
                                                getAggCallList(),
                                                Route.PLACED,
                                                tables))
                        .orElse(this);
    }

    @Override
    public Optional<Placement> placement() {
        return route == Route.PLACED ? InPlace.output(this, groupSet.asList()) : Optional.empty();
    }
}
