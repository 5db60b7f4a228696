package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.calc.Formula;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * A quicker way to the results of some {@link Expressions}, which may fail where they do not.
 *
 * @param parts each has one result, which the formula reads after the input's columns
 */
public record Shortcut(List<Expressions> parts, Formula formula) implements Serializable {
    /** An open shortcut. It belongs to one thread. */
    final class Opened implements AutoCloseable {
        private final UnaryOperator<Block> steps = formula.open();
        private final List<Evaluator> evaluators;

        Opened(RuntimeContext context) throws Exception {
            evaluators = Evaluator.open(parts, context);
        }

        Block apply(Block input) {
            Column[] columns = Arrays.copyOf(input.columns(), input.width() + parts.size());
            for (int i = 0; i < parts.size(); i++) {
                columns[input.width() + i] =
                        evaluators.get(i).apply(input.project(parts.get(i).columns())).column(0);
            }
            return steps.apply(new Block(input.rows(), columns));
        }

        @Override
        public void close() {
            evaluators.forEach(Evaluator::close);
        }
    }
}
