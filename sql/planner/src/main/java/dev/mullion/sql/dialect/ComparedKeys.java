package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Has Flink's sorts, groupings and set operations compare floats and strings by our rules. */
record ComparedKeys(Calls calls) {
    RelNode apply(RelNode node) {
        if (node instanceof Sort sort) {
            return sort(sort);
        }
        if (node instanceof Aggregate aggregate) {
            return withInputs(
                    node,
                    aggregate.getAggCallList().stream()
                            .filter(call -> call.isDistinct())
                            .map(call -> ImmutableBitSet.of(call.getArgList()))
                            .reduce(aggregate.getGroupSet(), ImmutableBitSet::union));
        }
        return node instanceof SetOp operation
                        && !(operation.all && operation.kind == SqlKind.UNION)
                ? withInputs(node, ImmutableBitSet.range(Plans.width(node)))
                : node;
    }

    private RelNode sort(Sort sort) {
        List<RexNode> columns = new ArrayList<>(Plans.columns(sort.getInput()));
        List<RelFieldCollation> keys = new ArrayList<>();
        for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
            RexNode column = columns.get(key.getFieldIndex());
            boolean floating = Family.of(column) == Family.FLOATING;
            // Only a sort with a limit keeps its strings decoded.
            if (floating || (Family.of(column) == Family.STRING && sort.fetch != null)) {
                keys.add(key.withFieldIndex(columns.size()));
                columns.add(calls.kernel(floating ? "float_key" : "undecoded", column));
            } else {
                keys.add(key);
            }
        }
        return columns.size() == Plans.width(sort) ? sort : Plans.sortedBy(sort, columns, keys);
    }

    private RelNode withInputs(RelNode node, ImmutableBitSet keys) {
        List<RelNode> inputs =
                node.getInputs().stream().map(input -> canonical(input, keys)).toList();
        return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    }

    private RelNode canonical(RelNode input, ImmutableBitSet keys) {
        List<RexNode> columns = Plans.columns(input);
        List<RexNode> canonical =
                IntStream.range(0, columns.size())
                        .mapToObj(i -> keys.get(i) ? canonical(columns.get(i)) : columns.get(i))
                        .toList();
        return canonical.equals(columns)
                ? input
                : LogicalProject.create(input, List.of(), canonical, input.getRowType(), Set.of());
    }

    private RexNode canonical(RexNode value) {
        return Family.of(value) == Family.FLOATING
                ? Plans.declared(
                        calls.builder,
                        calls.kernel("float_of_key", calls.kernel("float_key", value)),
                        value.getType())
                : value;
    }
}
