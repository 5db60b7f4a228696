package dev.mullion.sql.stream;

import dev.mullion.sql.rel.Rules;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.flink.table.planner.plan.nodes.FlinkConventions;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalAggregate;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalCalc;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalUnion;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalValues;

/**
 * An aggregation with no GROUP BY has a row even over no input, and Flink's has none. So its input
 * gets one more row, which keeps the group alive and which every call filters out.
 */
final class EmptyTotals {
    private EmptyTotals() {}

    static RelNode keep(RelNode plan) {
        RelNode node = Rules.withInputs(plan, EmptyTotals::keep);
        return node instanceof FlinkLogicalAggregate total && total.getGroupSet().isEmpty()
                ? withSpareRow(total)
                : node;
    }

    private static RelNode withSpareRow(FlinkLogicalAggregate total) {
        RelNode input = total.getInput();
        RexBuilder builder = total.getCluster().getRexBuilder();
        List<RexNode> real = new ArrayList<>();
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : total.getAggCallList()) {
            List<Integer> arguments =
                    call.getArgList().stream()
                            .map(
                                    at ->
                                            place(
                                                    real,
                                                    nullable(
                                                            builder.makeInputRef(input, at),
                                                            builder)))
                            .toList();
            RexNode counts =
                    call.hasFilter()
                            ? builder.makeInputRef(input, call.filterArg)
                            : builder.makeLiteral(true);
            calls.add(call.withArgList(arguments).withFilter(place(real, counts)));
        }
        List<RexNode> spare =
                real.stream()
                        .<RexNode>map(
                                value ->
                                        value.getType().isNullable()
                                                ? builder.makeNullLiteral(value.getType())
                                                : builder.makeLiteral(false))
                        .toList();
        LogicalValues one = LogicalValues.createOneRow(total.getCluster());
        RelNode seed =
                new FlinkLogicalValues(
                        total.getCluster(),
                        total.getCluster().traitSetOf(FlinkConventions.LOGICAL()),
                        one.getRowType(),
                        one.getTuples());
        RelNode rows =
                FlinkLogicalUnion.create(List.of(project(input, real), project(seed, spare)), true);
        return total.copy(
                total.getTraitSet(), rows, total.getGroupSet(), total.getGroupSets(), calls);
    }

    private static RexNode nullable(RexNode value, RexBuilder builder) {
        RelDataType type =
                builder.getTypeFactory().createTypeWithNullability(value.getType(), true);
        return value.getType().isNullable() ? value : builder.makeAbstractCast(type, value, false);
    }

    private static int place(List<RexNode> values, RexNode value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return values.indexOf(value);
    }

    private static RelNode project(RelNode rows, List<RexNode> values) {
        return FlinkLogicalCalc.create(
                rows,
                RexProgram.create(
                        rows.getRowType(),
                        values,
                        null,
                        (List<String>) null,
                        rows.getCluster().getRexBuilder()));
    }
}
