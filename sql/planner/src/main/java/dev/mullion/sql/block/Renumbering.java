package dev.mullion.sql.block;

import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Points expressions at columns that have moved. */
public final class Renumbering extends RexShuttle {
    private final IntUnaryOperator move;

    public Renumbering(IntUnaryOperator move) {
        this.move = move;
    }

    @Override
    public RexNode visitInputRef(RexInputRef column) {
        return new RexInputRef(move.applyAsInt(column.getIndex()), column.getType());
    }
}
