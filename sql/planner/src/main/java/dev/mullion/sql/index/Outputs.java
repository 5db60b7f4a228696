package dev.mullion.sql.index;

import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Collects the columns of a projection, and gives a reference to each. */
final class Outputs {
    private final RelNode input;
    private final List<RexNode> columns = new ArrayList<>();

    Outputs(RelNode input) {
        this.input = input;
    }

    /** A column of its own, even if an equal one exists. */
    RexInputRef add(RexNode value) {
        columns.add(value);
        return new RexInputRef(columns.size() - 1, value.getType());
    }

    RexInputRef keep(RexNode value) {
        int position = columns.indexOf(value);
        return position < 0 ? add(value) : new RexInputRef(position, value.getType());
    }

    /** The same expression, to be computed above the projection. */
    RexNode keepInputs(RexNode value) {
        return Rexes.substitute(value, column -> keep(RexInputRef.of(column, input.getRowType())));
    }

    RelNode build() {
        // Flink has no rows without columns.
        return Plans.project(
                input,
                columns.isEmpty()
                        ? List.of(input.getCluster().getRexBuilder().makeLiteral(true))
                        : columns);
    }
}
