package dev.mullion.runtime.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.join.PairCondition;
import dev.mullion.runtime.block.BlockOperator;
import dev.mullion.runtime.calc.GeneratedClasses;
import dev.mullion.udf.rows.BlockRow;
import java.io.Serializable;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.table.runtime.generated.GeneratedJoinCondition;
import org.apache.flink.table.runtime.generated.JoinCondition;
import org.apache.flink.table.types.logical.RowType;

/** The part of a join's condition that is no equality of columns, as Flink has generated it. */
public record GeneratedCondition(GeneratedJoinCondition code, RowType left, RowType right)
        implements Serializable {
    PairCondition open(BlockOperator<?> host) throws Exception {
        JoinCondition condition =
                (JoinCondition)
                        GeneratedClasses.compile(code, host.getUserCodeClassloader())
                                .getConstructor(Object[].class)
                                .newInstance((Object) code.getReferences());
        condition.setRuntimeContext(host.getRuntimeContext());
        condition.open(DefaultOpenContext.INSTANCE);
        host.closeAtEnd(condition::close);
        BlockRow leftView = new BlockRow(left);
        BlockRow rightView = new BlockRow(right);
        return new PairCondition() {
            @Override
            public void pointTo(Block leftRows, Block rightRows) {
                leftView.pointTo(leftRows);
                rightView.pointTo(rightRows);
            }

            @Override
            public boolean holds(int leftRow, int rightRow) {
                return condition.apply(leftView.moveTo(leftRow), rightView.moveTo(rightRow));
            }
        };
    }
}
