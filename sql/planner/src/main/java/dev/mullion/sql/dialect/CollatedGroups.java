package dev.mullion.sql.dialect;

import dev.mullion.sql.aggregate.AggregateExpansion;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Coercibility;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** The part of {@link CollationPass} that rewrites groupings and set operations. */
record CollatedGroups(CollatedExpressions expressions, Calls calls) {
    CollatedGroups(CollatedExpressions expressions) {
        this(expressions, expressions.calls);
    }

    /**
     * A group shows the spelling that is least by code point, so that every plan gives the same.
     */
    CollationPass.Rows aggregate(Aggregate node) {
        List<RexNode> plain = Plans.columns(node.getInput());
        List<RexNode> inputs = new ArrayList<>(plain);
        List<Coercibility> derived = new ArrayList<>();
        for (int key : node.getGroupSet()) {
            inputs.set(key, expressions.key(plain.get(key)));
            derived.add(expressions.derive(plain.get(key)));
        }
        List<AggregateCall> parts = new ArrayList<>();
        for (AggregateCall call : node.getAggCallList()) {
            List<RexNode> arguments = call.getArgList().stream().map(plain::get).toList();
            derived.add(expressions.derive(call.getAggregation(), call.getType(), arguments));
            parts.add(
                    call.getAggregation().getKind() == SqlKind.GROUPING
                            ? call
                            : keyed(call, arguments, inputs));
        }
        if (inputs.equals(plain) && parts.equals(node.getAggCallList())) {
            return new CollationPass.Rows(node, derived);
        }
        List<RexNode> results = new ArrayList<>(Plans.columns(node));
        List<Integer> keys = node.getGroupSet().asList();
        for (int place = 0; place < keys.size(); place++) {
            RexNode text = plain.get(keys.get(place));
            if (expressions.hasKey(text)) {
                AggregateCall least =
                        AggregateExpansion.call(
                                expressions.dialect("min"),
                                false,
                                List.of(Plans.indexIn(inputs, text)),
                                -1,
                                calls.types.nullable(text.getType(), true));
                results.set(
                        place,
                        calls.builder.makeInputRef(least.getType(), keys.size() + parts.size()));
                parts.add(least.withName(node.getRowType().getFieldNames().get(place)));
            }
        }
        RelNode grouped =
                node.copy(
                        node.getTraitSet(),
                        merged(node.getInput(), inputs),
                        node.getGroupSet(),
                        node.getGroupSets(),
                        parts);
        List<RexNode> columns = Plans.columns(grouped);
        for (int place = 0; place < keys.size(); place++) {
            if (expressions.hasKey(plain.get(keys.get(place))) && !Aggregate.isSimple(node)) {
                RexNode text = results.get(place);
                results.set(
                        place,
                        calls.choose(
                                calls.flink(SqlStdOperatorTable.IS_NOT_NULL, columns.get(place)),
                                text,
                                calls.constant(null, text.getType())));
            }
        }
        return new CollationPass.Rows(shapedLike(node, grouped, results), derived);
    }

    RelNode combine(SetOp original) {
        if ((original.all && original.kind == SqlKind.UNION)
                || Plans.columns(original).stream().noneMatch(expressions::hasKey)) {
            return original;
        }
        ObjectRules.checkKeys(original);
        List<RelNode> inputs = SetOperandCasts.apply(calls, original).getInputs();
        RelNode rows = inputs.get(0);
        if (original.kind == SqlKind.UNION) {
            rows = LogicalUnion.create(inputs, true);
        } else {
            for (RelNode other : inputs.subList(1, inputs.size())) {
                rows = matched(original, rows, other);
            }
        }
        if (!original.all) {
            ImmutableBitSet all = ImmutableBitSet.range(Plans.width(rows));
            rows = aggregate(LogicalAggregate.create(rows, List.of(), all, null, List.of())).node();
        }
        return shapedLike(original, rows, Plans.columns(rows));
    }

    /**
     * The rows that have a partner, or lack one. With ALL, a row's nth copy needs an nth partner.
     */
    private RelNode matched(SetOp operation, RelNode rows, RelNode partners) {
        List<RexNode> keys = keys(rows, operation.all);
        RelNode left = Plans.project(rows, Plans.concat(Plans.columns(rows), keys));
        RelNode right = Plans.project(partners, keys(partners, operation.all));
        return Plans.project(
                Plans.join(
                        left,
                        operation.kind == SqlKind.INTERSECT ? JoinRelType.SEMI : JoinRelType.ANTI,
                        right,
                        Plans.sameKeys(left, Plans.lastColumns(left, keys.size()), right)),
                Plans.columns(rows));
    }

    private List<RexNode> keys(RelNode rows, boolean numbered) {
        List<RexNode> keys =
                Plans.columns(rows).stream()
                        .map(expressions::key)
                        .map(
                                key ->
                                        Family.of(key) == Family.FLOATING
                                                ? calls.kernel("float_key", key)
                                                : key)
                        .toList();
        return numbered
                ? Plans.concat(keys, List.of(Plans.rowNumber(rows, keys, Plans.columns(rows))))
                : keys;
    }

    private AggregateCall keyed(AggregateCall call, List<RexNode> arguments, List<RexNode> inputs) {
        CollatedExpressions.Applied keyed = expressions.aggregate(call.getAggregation(), arguments);
        List<Integer> places =
                keyed.arguments().stream().map(value -> Plans.indexIn(inputs, value)).toList();
        return keyed.function().equals(call.getAggregation())
                ? call.withArgList(places)
                : AggregateExpansion.call(
                                keyed.function(), false, places, call.filterArg, call.getType())
                        .withName(call.name);
    }

    /** One projection where there was one, since an aggregate looks in it for its constants. */
    private static RelNode merged(RelNode input, List<RexNode> columns) {
        return input instanceof Project project && AggregateExpansion.isPlain(project)
                ? Plans.project(project.getInput(), RelOptUtil.pushPastProject(columns, project))
                : Plans.project(input, columns);
    }

    private RelNode shapedLike(RelNode original, RelNode input, List<RexNode> columns) {
        return LogicalProject.create(
                input,
                List.of(),
                Plans.typedLike(original, columns),
                original.getRowType(),
                Set.of());
    }
}
