package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.ColumnType;
import java.util.List;

/** The size of the bitmap or sketch that another aggregation gives, without encoding it. */
public record Cardinality(Aggregation of) implements Aggregation {
    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return ((SetSlots<?>) of.accumulator(arguments)).givingSizes();
    }

    @Override
    public boolean ignoresRepeats() {
        return of.ignoresRepeats();
    }

    @Override
    public String toString() {
        return of + "_COUNT";
    }
}
