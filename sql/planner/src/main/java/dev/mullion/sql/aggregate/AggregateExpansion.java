package dev.mullion.sql.aggregate;

import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.Mappings;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Rewrites an aggregation as a projection of arguments, other aggregates, and a projection of
 * results: {@code ndv(x)} becomes {@code hll_cardinality(HLL_OF(x))}.
 */
public final class AggregateExpansion {
    /** Calcite's projection of the arguments, and that of {@code ComparedKeys} above it. */
    private static final int ARGUMENT_PROJECTIONS = 2;

    private final Aggregate original;
    private final RexBuilder builder;
    private final List<AggregateCall> parts = new ArrayList<>();

    /** The aggregation's input is these expressions over those rows. */
    private List<RexNode> inputs;

    private RelNode rows;

    /** Adds an aggregate to the plan, and refers to its result. */
    interface Parts {
        RexNode add(SqlAggFunction function, List<RexNode> arguments, boolean distinct);
    }

    /** Gives a call's result in other terms, or nothing to keep the call. */
    interface Rewrite {
        Optional<RexNode> apply(AggregateCall call, Parts parts, List<RexNode> arguments);
    }

    public AggregateExpansion(Aggregate original) {
        this.original = original;
        builder = original.getCluster().getRexBuilder();
        rows = original.getInput();
        inputs = new ArrayList<>(Plans.columns(rows));
    }

    /**
     * Expands the {@link DialectAggregate}s, which are shown the expressions of their arguments.
     */
    public RelNode plan() {
        for (int depth = 0;
                depth < ARGUMENT_PROJECTIONS && rows instanceof Project project && isPlain(project);
                depth++) {
            inputs = new ArrayList<>(RelOptUtil.pushPastProject(inputs, project));
            rows = project.getInput();
        }
        boolean streaming = !ShortcutUtils.unwrapContext(original).isBatchMode();
        Aggregates.Use use = streaming ? Aggregates.Use.EACH_ROW : Aggregates.Use.GROUPS;
        RelNode plan =
                rewrite(
                        (call, target, arguments) ->
                                call.getAggregation() instanceof DialectAggregate function
                                        ? Optional.of(
                                                function.expand(
                                                        target, use, call.isDistinct(), arguments))
                                        : Optional.empty());
        return streaming
                ? plan.copy(
                        plan.getTraitSet(),
                        List.of(OwnAggregate.lower((Aggregate) plan.getInput(0))))
                : plan;
    }

    RelNode rewrite(Rewrite rewrite) {
        List<RexNode> results =
                new ArrayList<>(Plans.columns(original).subList(0, original.getGroupCount()));
        for (AggregateCall call : original.getAggCallList()) {
            results.add(
                    rewrite.apply(
                                    call,
                                    (function, arguments, distinct) ->
                                            part(function, arguments, distinct, call),
                                    call.getArgList().stream().map(inputs::get).toList())
                            .map(
                                    result ->
                                            Plans.declared(
                                                    builder, named(result, call), call.getType()))
                            .orElseGet(() -> reference(call)));
        }
        return LogicalProject.create(
                aggregate(), List.of(), results, original.getRowType(), Set.of());
    }

    /** The parts, over just the inputs that they read. */
    private RelNode aggregate() {
        ImmutableBitSet.Builder read = original.getGroupSet().rebuild();
        for (AggregateCall part : parts) {
            read.addAll(part.getArgList());
            if (part.hasFilter()) {
                read.set(part.filterArg);
            }
        }
        List<Integer> kept = read.build().asList();
        Mapping places = Mappings.target(kept, inputs.size());
        List<String> names = original.getInput().getRowType().getFieldNames();
        RelNode input =
                LogicalProject.create(
                        rows,
                        List.of(),
                        kept.stream().map(inputs::get).toList(),
                        SqlValidatorUtil.uniquify(
                                kept.stream()
                                        .map(i -> i < names.size() ? names.get(i) : "$f" + i)
                                        .toList(),
                                true),
                        Set.of());
        return LogicalAggregate.create(
                input,
                original.getHints(),
                Mappings.apply(places, original.getGroupSet()),
                original.getGroupSets().stream().map(set -> Mappings.apply(places, set)).toList(),
                parts.stream().map(part -> part.transform(places)).toList());
    }

    /** A part that is a call's whole result takes its name, for EXPLAIN. */
    private RexNode named(RexNode result, AggregateCall call) {
        if (result instanceof RexInputRef reference) {
            int part = reference.getIndex() - original.getGroupCount();
            parts.set(part, parts.get(part).withName(call.name));
        }
        return result;
    }

    public static AggregateCall call(
            SqlAggFunction function,
            boolean distinct,
            List<Integer> arguments,
            int filter,
            RelDataType type) {
        return AggregateCall.create(
                function,
                distinct,
                false,
                false,
                List.of(),
                arguments,
                filter,
                null,
                RelCollations.EMPTY,
                type,
                null);
    }

    /** Whether its expressions may be computed more than once. */
    public static boolean isPlain(Project project) {
        return !project.containsOver()
                && project.getProjects().stream().allMatch(RexUtil::isDeterministic);
    }

    private RexNode part(
            SqlAggFunction function,
            List<RexNode> arguments,
            boolean distinct,
            AggregateCall whole) {
        RelDataType type =
                function.inferReturnType(
                        new Aggregate.AggCallBinding(
                                builder.getTypeFactory(),
                                function,
                                List.of(),
                                RexUtil.types(arguments),
                                original.getGroupCount(),
                                whole.hasFilter()));
        return reference(
                call(
                        function,
                        distinct,
                        arguments.stream()
                                .map(argument -> Plans.indexIn(inputs, argument))
                                .toList(),
                        whole.filterArg,
                        type));
    }

    private RexNode reference(AggregateCall call) {
        return builder.makeInputRef(
                call.getType(), original.getGroupCount() + Plans.indexIn(parts, call));
    }
}
