package dev.mullion.sql.join;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.join.JoinKind;
import dev.mullion.columnar.join.JoinShape;
import dev.mullion.udf.rows.ColumnTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.RowType;

/** A join's condition, split into equalities of columns and the rest. */
record Equalities(JoinShape shape, RexNode rest) {
    static Equalities of(Join join) {
        List<Integer> left = new ArrayList<>();
        List<Integer> right = new ArrayList<>();
        List<Boolean> dropsNulls = new ArrayList<>();
        RexNode rest =
                RelOptUtil.splitJoinCondition(
                        join.getLeft(),
                        join.getRight(),
                        join.getCondition(),
                        left,
                        right,
                        dropsNulls);
        List<JoinShape.Key> keys =
                IntStream.range(0, left.size())
                        .mapToObj(
                                at ->
                                        new JoinShape.Key(
                                                left.get(at), right.get(at), !dropsNulls.get(at)))
                        .toList();
        JoinKind kind = JoinKind.valueOf(join.getJoinType().name());
        return new Equalities(
                new JoinShape(kind, types(join.getLeft()), types(join.getRight()), keys), rest);
    }

    static RowType rowType(RelNode node) {
        return FlinkTypeFactory.toLogicalRowType(node.getRowType());
    }

    boolean canBeHashed() {
        return shape.keys().stream()
                .allMatch(
                        key ->
                                shape.leftTypes()
                                        .get(key.left())
                                        .equals(shape.rightTypes().get(key.right())));
    }

    private static List<ColumnType> types(RelNode node) {
        return ColumnTypes.of(rowType(node));
    }
}
