package dev.mullion.columnar.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Expressions that are evaluated a column at a time. Every step runs for every row, whichever
 * branch of a CASE the row takes, so a failure only means that the rows need another way.
 *
 * @param results the numbers of the steps that give the output
 */
public record Formula(List<Step> steps, int[] results) implements Serializable {
    public sealed interface Step extends Serializable {}

    /** A column of the input. */
    public record Read(int column) implements Step {}

    /** The same value of a {@link LongColumn} in every row. */
    public record Constant(@Nullable Long value) implements Step {
        private Column column(int rows) {
            long[] values = new long[rows];
            if (value != null) {
                Arrays.fill(values, value);
                return new LongColumn(values, null);
            }
            boolean[] nulls = new boolean[rows];
            Arrays.fill(nulls, true);
            return new LongColumn(values, nulls);
        }
    }

    /** An operation on the results of earlier steps. */
    public record Call(Operation operation, List<Integer> operands) implements Step {}

    /** A function for one thread. */
    public UnaryOperator<Block> open() {
        Column[] constants = new Column[steps.size()];
        int[] lastUse = new int[steps.size()];
        for (int at = 0; at < lastUse.length; at++) {
            if (steps.get(at) instanceof Call call) {
                for (int operand : call.operands()) {
                    lastUse[operand] = at;
                }
            }
        }
        for (int result : results) {
            lastUse[result] = lastUse.length;
        }
        return input -> evaluate(input, constants, lastUse);
    }

    /** Lets go of each column after its last use. */
    private Block evaluate(Block input, Column[] constants, int[] lastUse) {
        Column[] values = new Column[steps.size()];
        for (int at = 0; at < values.length; at++) {
            Step step = steps.get(at);
            if (step instanceof Read read) {
                values[at] = input.column(read.column());
            } else if (step instanceof Call call) {
                Column[] operands = new Column[call.operands().size()];
                Arrays.setAll(operands, operand -> values[call.operands().get(operand)]);
                values[at] = call.operation().apply(operands);
                for (int operand : call.operands()) {
                    values[operand] = lastUse[operand] == at ? null : values[operand];
                }
            } else {
                if (constants[at] == null || constants[at].size() != input.rows()) {
                    constants[at] = ((Constant) step).column(input.rows());
                }
                values[at] = constants[at];
            }
        }
        return new Block(input.rows(), values).project(results);
    }
}
