package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Family;
import dev.mullion.sql.rel.FinalPlans;
import dev.mullion.sql.rel.OwnCalc;
import dev.mullion.sql.rel.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.batch.BatchExecCalc;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalCalc;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Keeps Flink's Calcs from copying each BITMAP and HLL that they read. A join or a LATERAL VIEW may
 * repeat megabytes on every row. Flink copies a column that is referred to, but not a field of the
 * whole row.
 */
public final class ObjectReads {

    private ObjectReads() {}

    /** Changes a final plan in place. */
    public static void avoidCopies(List<RelNode> roots) {
        FinalPlans.changeNodes(
                roots,
                node ->
                        readsObjects(node)
                                ? new CalcWithoutCopies((BatchPhysicalCalc) node)
                                : node);
    }

    /** Fused operators have no whole row. */
    private static boolean readsObjects(RelNode node) {
        return node.getClass() == BatchPhysicalCalc.class
                && Plans.columns(node.getInput(0)).stream()
                        .anyMatch(column -> Family.of(column) == Family.OBJECT)
                && !ShortcutUtils.unwrapTableConfig(node)
                        .get(ExecutionConfigOptions.TABLE_EXEC_OPERATOR_FUSION_CODEGEN_ENABLED);
    }

    private static final class CalcWithoutCopies extends OwnCalc {
        CalcWithoutCopies(BatchPhysicalCalc calc) {
            super(calc, "Calc");
        }

        @Override
        public ExecNode<?> translateToExecNode() {
            RexBuilder builder = getCluster().getRexBuilder();
            RexNode row = builder.makeCorrel(getInput().getRowType(), getCluster().createCorrel());
            RexShuttle asFields =
                    new RexShuttle() {
                        @Override
                        public RexNode visitInputRef(RexInputRef column) {
                            return Family.of(column) == Family.OBJECT
                                    ? builder.makeFieldAccess(row, column.getIndex())
                                    : column;
                        }
                    };
            RexProgram program = getProgram();
            return new BatchExecCalc(
                    ShortcutUtils.unwrapTableConfig(this),
                    asFields.apply(program.expandList(program.getProjectList())),
                    program.getCondition() == null
                            ? null
                            : asFields.apply(program.expandLocalRef(program.getCondition())),
                    InputProperty.DEFAULT,
                    FlinkTypeFactory.toLogicalRowType(getRowType()),
                    getRelDetailedDescription());
        }
    }
}
