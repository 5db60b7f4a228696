package dev.mullion.sql.index;

import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Passes a demand through a join. One side may give merged rows if the aggregates that count
 * repeats read that side alone: a merged row then meets the same partners as each of its parts.
 */
final class JoinRewrite {
    private final IndexRewrite rewrite;
    private final Join join;
    private final Demand demand;
    private final Side left;
    private final Side right;

    JoinRewrite(IndexRewrite rewrite, Join join, Demand demand) {
        this.rewrite = rewrite;
        this.join = join;
        this.demand = demand;
        JoinRelType type = join.getJoinType();
        left =
                new Side(
                        join.getLeft(),
                        0,
                        type.generatesNullsOnLeft(),
                        !type.generatesNullsOnRight() && type != JoinRelType.ANTI);
        right =
                new Side(
                        join.getRight(),
                        Plans.width(join.getLeft()),
                        type.generatesNullsOnRight(),
                        !type.generatesNullsOnLeft());
    }

    Supply supply() {
        List<Side> merging = sidesThatMayMerge();
        for (Side side : List.of(left, right)) {
            side.merges = merging.contains(side);
            side.wantPartsOf(join.getCondition());
            demand.values().forEach(side::wantPartsOf);
        }
        for (Measure measure : demand.aggregates()) {
            Optional<Side> owner =
                    merging.stream().filter(side -> side.canAggregate(measure)).findFirst();
            if (owner.isPresent()) {
                owner.get().measures.add(measure);
            } else {
                measure.arguments()
                        .forEach(
                                argument -> {
                                    left.wantPartsOf(argument);
                                    right.wantPartsOf(argument);
                                });
            }
        }
        RelNode newLeft = left.plan();
        RelNode newRight = right.plan();
        List<RexNode> inputs =
                Plans.concat(
                        Plans.columns(newLeft),
                        RexUtil.shift(Plans.columns(newRight), Plans.width(newLeft)));
        RelNode joined =
                join.copy(
                        join.getTraitSet(),
                        translate(join.getCondition(), inputs),
                        newLeft,
                        newRight,
                        join.getJoinType(),
                        join.isSemiJoinDone());
        List<RexNode> outputs = Plans.columns(joined);
        List<Recipe> partials = new ArrayList<>();
        for (Measure measure : demand.aggregates()) {
            Side owner = left.measures.contains(measure) ? left : right;
            int position = owner.measures.indexOf(measure);
            partials.add(
                    position >= 0
                            ? owner.partials
                                    .get(position)
                                    .map(argument -> owner.place(argument, outputs))
                            : Recipe.unchanged(measure.arguments())
                                    .map(argument -> translate(argument, outputs)));
        }
        return new Supply(
                joined,
                demand.values().stream().map(value -> translate(value, outputs)).toList(),
                partials);
    }

    private List<Side> sidesThatMayMerge() {
        if (!RexUtil.isDeterministic(join.getCondition())) {
            return List.of();
        }
        List<Measure> counting =
                demand.aggregates().stream().filter(measure -> !measure.ignoresRepeats()).toList();
        if (!join.getJoinType().projectsRight()) {
            // Only the existence of a partner matters.
            return demand.measures() != null && counting.stream().allMatch(left::canAggregate)
                    ? List.of(left, right)
                    : List.of(right);
        }
        if (demand.measures() == null) {
            return List.of();
        }
        if (counting.isEmpty()) {
            return List.of(left, right);
        }

        return Stream.of(left, right)
                .filter(
                        side ->
                                rewrite.hasChoice(side.node)
                                        && counting.stream().allMatch(side::canAggregate))
                .max(Comparator.comparingLong(side -> rewrite.rowsAtStake(side.node)))
                .stream()
                .toList();
    }

    private RexNode translate(RexNode expression, List<RexNode> columns) {
        return Rexes.replace(
                expression,
                part -> {
                    Side side = left.wanted.contains(part) ? left : right;
                    int position = side.wanted.indexOf(part);
                    return position < 0 ? null : side.place(side.values.get(position), columns);
                });
    }

    private final class Side {
        final RelNode node;
        final int offset;
        final boolean paddedWithNulls;

        /** Whether a row with no partner is dropped. */
        final boolean needsPartner;

        final List<RexNode> wanted = new ArrayList<>();
        final List<Measure> measures = new ArrayList<>();
        final List<RexNode> values = new ArrayList<>();
        final List<Recipe> partials = new ArrayList<>();
        boolean merges;
        int newWidth;

        Side(RelNode node, int offset, boolean paddedWithNulls, boolean needsPartner) {
            this.node = node;
            this.offset = offset;
            this.paddedWithNulls = paddedWithNulls;
            this.needsPartner = needsPartner;
        }

        /** On padded rows only a plain column is sure to be NULL, as a stored aggregate is. */
        boolean canAggregate(Measure measure) {
            if (offset > 0 && !join.getJoinType().projectsRight()) {
                return false;
            }
            return measure.arguments().isEmpty()
                    ? !paddedWithNulls
                    : measure.arguments().stream()
                            .allMatch(
                                    argument ->
                                            canCompute(argument)
                                                    || (!paddedWithNulls
                                                            && argument instanceof RexLiteral));
        }

        void wantPartsOf(RexNode expression) {
            Rexes.replace(
                    expression,
                    part -> {
                        if (!canCompute(part)) {
                            return null;
                        }
                        if (!wanted.contains(part)) {
                            wanted.add(part);
                        }
                        return part;
                    });
        }

        RelNode plan() {
            List<RexNode> facts =
                    Plans.concat(
                            paddedWithNulls ? List.of() : demand.facts(),
                            needsPartner
                                    ? RelOptUtil.conjunctions(join.getCondition())
                                    : List.of());
            Demand own =
                    new Demand(
                            wanted,
                            facts.stream().filter(this::owns).toList(),
                            merges ? measures : null);
            Supply supply =
                    rewrite.supply(
                            node,
                            own.through(
                                    Plans.concat(
                                            Plans.columns(offset == 0 ? node : join.getLeft()),
                                            Plans.columns(node))));
            // What the query computes above the join stays there: it may fail on a dropped row.
            Outputs outputs = new Outputs(supply.node());
            for (RexNode value : supply.values()) {
                values.add(
                        wanted.get(values.size()) instanceof RexInputRef
                                ? outputs.keep(value)
                                : outputs.keepInputs(value));
            }
            supply.partials()
                    .forEach(
                            partial ->
                                    partials.add(
                                            partial.map(
                                                    paddedWithNulls
                                                            ? outputs::keep
                                                            : outputs::keepInputs)));
            RelNode planned = outputs.build();
            newWidth = Plans.width(planned);
            return planned;
        }

        /** Moves an expression from this side's new columns to those of the new join. */
        RexNode place(RexNode value, List<RexNode> columns) {
            return Rexes.substitute(
                    value, column -> columns.get(offset == 0 ? column : left.newWidth + column));
        }

        private boolean canCompute(RexNode expression) {
            return owns(expression) && (!paddedWithNulls || expression instanceof RexInputRef);
        }

        private boolean owns(RexNode expression) {
            ImmutableBitSet read = Rexes.columns(expression);
            return !read.isEmpty()
                    && ImmutableBitSet.range(offset, offset + Plans.width(node)).contains(read)
                    && RexUtil.isDeterministic(expression);
        }
    }
}
