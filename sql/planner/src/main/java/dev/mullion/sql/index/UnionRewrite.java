package dev.mullion.sql.index;

import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Passes a demand to each branch of a UNION ALL. Only columns go down, since an expression may fail
 * on a row that a filter above drops. Merged rows come back only if all branches give them alike.
 */
final class UnionRewrite {
    private UnionRewrite() {}

    static Supply supply(IndexRewrite rewrite, Union union, Demand demand) {
        boolean plainArguments =
                demand.aggregates().stream()
                        .flatMap(measure -> measure.arguments().stream())
                        .allMatch(RexInputRef.class::isInstance);
        if (demand.measures() != null && plainArguments) {
            List<Integer> read = RelOptUtil.InputFinder.bits(demand.values(), null).asList();
            List<Supply> branches =
                    branches(rewrite, union, read, demand.facts(), demand.measures());
            if (branches.stream().map(UnionRewrite::shape).distinct().count() == 1) {
                RelNode all = append(union, read, branches);
                Iterator<RexNode> arguments = Plans.columns(all).listIterator(read.size());
                return new Supply(
                        all,
                        demand.through(moved(union, read, all)).values(),
                        branches.get(0).partials().stream()
                                .map(partial -> partial.map(argument -> arguments.next()))
                                .toList());
            }
        }
        List<Integer> read = demand.columns().asList();
        RelNode all = append(union, read, branches(rewrite, union, read, demand.facts(), null));
        return Supply.direct(all, demand.through(moved(union, read, all)));
    }

    private static List<Supply> branches(
            IndexRewrite rewrite,
            Union union,
            List<Integer> read,
            List<RexNode> facts,
            @Nullable List<Measure> measures) {
        Demand demand =
                new Demand(read.stream().map(Plans.columns(union)::get).toList(), facts, measures);
        return union.getInputs().stream()
                .map(input -> rewrite.supply(input, demand.through(Plans.columns(input))))
                .toList();
    }

    /** How the measures are computed, and from what types. */
    private static List<String> shape(Supply branch) {
        return branch.partials().stream()
                .map(partial -> partial.step() + " " + RexUtil.types(partial.arguments()))
                .toList();
    }

    /** The values in the types that the union gave them, then the arguments of the measures. */
    private static RelNode append(Union union, List<Integer> read, List<Supply> branches) {
        RexBuilder builder = union.getCluster().getRexBuilder();
        List<RelNode> inputs = new ArrayList<>();
        for (Supply branch : branches) {
            Outputs outputs = new Outputs(branch.node());
            for (int place = 0; place < read.size(); place++) {
                outputs.add(
                        Plans.declared(
                                builder,
                                branch.values().get(place),
                                union.getRowType().getFieldList().get(read.get(place)).getType()));
            }
            branch.partials().forEach(partial -> partial.arguments().forEach(outputs::add));
            inputs.add(outputs.build());
        }
        return LogicalUnion.create(inputs, true);
    }

    /**
     * Where the old union's columns are in the new one. Those that are not read stay as they are.
     */
    private static List<RexNode> moved(Union union, List<Integer> read, RelNode all) {
        List<RexNode> columns = new ArrayList<>(Plans.columns(union));
        read.forEach(
                column ->
                        columns.set(
                                column, RexInputRef.of(read.indexOf(column), all.getRowType())));
        return columns;
    }
}
