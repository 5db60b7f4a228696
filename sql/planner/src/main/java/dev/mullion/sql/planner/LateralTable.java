package dev.mullion.sql.planner;

import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** A LATERAL subquery, planned when the validator has reached the tables to its left. */
final class LateralTable extends AbstractTable implements TranslatableTable {
    private final Supplier<RelNode> planner;
    private @Nullable RelNode plan;

    LateralTable(Supplier<RelNode> planner) {
        this.planner = planner;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return plan().getRowType();
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
        return plan();
    }

    private RelNode plan() {
        if (plan == null) {
            plan = planner.get();
        }
        return plan;
    }
}
