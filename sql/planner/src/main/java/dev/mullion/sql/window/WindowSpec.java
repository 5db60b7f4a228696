package dev.mullion.sql.window;

import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.sql.block.Renumbering;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexProgram;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalCalc;
import org.jspecify.annotations.Nullable;

/**
 * What one window node does. It puts out the {@code passed} columns of its input, then its calls.
 * All of this is in the node's digest, so nodes that differ in any detail are never merged.
 *
 * @param limit set if a filter above keeps only the first rows of each partition
 */
record WindowSpec(
        List<Integer> partition,
        List<RelFieldCollation> order,
        List<Call> calls,
        List<Integer> passed,
        TopRows.@Nullable Limit limit) {

    RelDataType rowType(RelNode input) {
        RelDataTypeFactory.Builder row = input.getCluster().getTypeFactory().builder();
        passed.forEach(column -> row.add(input.getRowType().getFieldList().get(column)));
        calls.forEach(call -> row.add(call.columnName(), call.type()));
        return row.uniquify().build();
    }

    /** The columns of the input that are read, in ascending order. */
    List<Integer> usedColumns() {
        TreeSet<Integer> used = new TreeSet<>(passed);
        used.addAll(partition);
        used.addAll(operandColumns());
        // Calcite has no rows without columns.
        return used.isEmpty() ? List.of(0) : new ArrayList<>(used);
    }

    /** Those that the order or a call reads. */
    List<Integer> operandColumns() {
        TreeSet<Integer> used = new TreeSet<>();
        order.forEach(key -> used.add(key.getFieldIndex()));
        for (Call call : calls) {
            call.operands().stream()
                    .filter(RexInputRef.class::isInstance)
                    .forEach(operand -> used.add(((RexInputRef) operand).getIndex()));
        }
        return new ArrayList<>(used);
    }

    Call.LookAhead lookAhead() {
        return Call.LookAhead.of(calls);
    }

    /** The same calls after all the input's columns, which is how Flink's nodes put them out. */
    WindowSpec passingAll(RelNode input) {
        List<Integer> all = IntStream.range(0, input.getRowType().getFieldCount()).boxed().toList();
        return new WindowSpec(partition, order, calls, all, limit);
    }

    /** Picks this window's columns, with the given names, from a node that passes all. */
    RelNode pickFrom(RelNode whole, RelDataType names) {
        int width = whole.getRowType().getFieldCount();
        List<RexInputRef> columns =
                Stream.concat(passed.stream(), IntStream.range(width - calls.size(), width).boxed())
                        .map(column -> RexInputRef.of(column, whole.getRowType()))
                        .toList();
        RexBuilder rex = whole.getCluster().getRexBuilder();
        return FlinkLogicalCalc.create(
                whole,
                RexProgram.create(whole.getRowType(), columns, null, names.getFieldNames(), rex));
    }

    /** The same over an input whose columns have moved. */
    WindowSpec renumber(IntUnaryOperator move) {
        return new WindowSpec(
                partition.stream().map(move::applyAsInt).toList(),
                order.stream()
                        .map(key -> key.withFieldIndex(move.applyAsInt(key.getFieldIndex())))
                        .toList(),
                calls.stream()
                        .map(call -> call.withOperands(new Renumbering(move)::apply))
                        .toList(),
                passed.stream().map(move::applyAsInt).toList(),
                limit);
    }
}
