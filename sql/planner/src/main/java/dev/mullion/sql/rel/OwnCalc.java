package dev.mullion.sql.rel;

import org.apache.calcite.rel.core.Calc;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalCalc;

/** Stands for one of Flink's Calcs in a final plan, and runs its program in another way. */
public abstract class OwnCalc extends BatchPhysicalCalc {
    private final String description;

    protected OwnCalc(Calc calc, String description) {
        super(
                calc.getCluster(),
                calc.getTraitSet(),
                calc.getInput(),
                calc.getProgram(),
                calc.getRowType());
        this.description = description;
    }

    @Override
    public String getRelDetailedDescription() {
        return description;
    }
}
