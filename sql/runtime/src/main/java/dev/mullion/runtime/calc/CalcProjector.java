package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.store.index.Projector;
import java.util.List;

/**
 * Evaluates a view's expressions, only for the rows that pass its WHERE: they may fail on others.
 */
public record CalcProjector(BlockCalc calc, List<ColumnType> types) implements Projector {
    @Override
    public Opened open() {
        Calculator calculator;
        try {
            calculator = calc.open(CalcProjector.class.getClassLoader());
        } catch (Exception e) {
            throw new IllegalStateException("A view's code could not be opened", e);
        }
        return inputs -> {
            int[] rows = calculator.select(inputs);
            if (rows.length == inputs.rows()) {
                return new Projected(null, List.of(calculator.project(inputs, rows).columns()));
            }
            boolean[] kept = new boolean[inputs.rows()];
            int[] places = new int[kept.length];
            for (int place = 0; place < rows.length; place++) {
                kept[rows[place]] = true;
                places[rows[place]] = place;
            }
            return new Projected(
                    kept,
                    rows.length == 0
                            ? types.stream()
                                    .map(type -> Columns.allNull(type, kept.length))
                                    .toList()
                            : List.of(calculator.project(inputs, rows).gather(places).columns()));
        };
    }
}
