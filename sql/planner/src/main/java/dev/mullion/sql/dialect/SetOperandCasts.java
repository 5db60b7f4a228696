package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Family;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Casts the operands of UNION, INTERSECT and EXCEPT to the result's types. Flink would do so later,
 * but cannot cast an untyped NULL, and turns it into the string 'NULL'.
 */
final class SetOperandCasts {
    private SetOperandCasts() {}

    static RelNode apply(Calls calls, SetOp operation) {
        return apply(calls, operation, RelOptUtil.getFieldTypeList(operation.getRowType()));
    }

    private static RelNode apply(Calls calls, SetOp operation, List<RelDataType> types) {
        List<RelNode> inputs =
                operation.getInputs().stream().map(input -> cast(calls, input, types)).toList();
        return inputs.equals(operation.getInputs())
                ? operation
                : operation.copy(operation.getTraitSet(), inputs);
    }

    private static RelNode cast(Calls calls, RelNode operand, List<RelDataType> types) {
        List<RelDataType> own = RelOptUtil.getFieldTypeList(operand.getRowType());
        // An inner operation takes over the outer type only for a column that has none.
        RelNode input =
                operand instanceof SetOp inner
                        ? apply(
                                calls,
                                inner,
                                IntStream.range(0, own.size())
                                        .mapToObj(
                                                i ->
                                                        Family.of(own.get(i)) == Family.NULL
                                                                ? types.get(i)
                                                                : own.get(i))
                                        .toList())
                        : operand;
        List<RexNode> columns =
                IntStream.range(0, own.size())
                        .mapToObj(
                                i ->
                                        calls.cast(
                                                RexInputRef.of(i, input.getRowType()),
                                                types.get(i)))
                        .toList();
        return columns.stream().allMatch(RexInputRef.class::isInstance)
                ? input
                : LogicalProject.create(
                        input, List.of(), columns, input.getRowType().getFieldNames(), Set.of());
    }
}
