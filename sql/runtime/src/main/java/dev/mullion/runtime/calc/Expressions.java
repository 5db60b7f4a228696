package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.ExceptionUtils;

/**
 * Expressions as Flink's code generator compiled them.
 *
 * @param columns the columns that they read, in the order of {@code inputType}
 * @param primitives how many results are Java primitives; the rest are of {@code objectType}
 * @param deterministic whether equal rows may share one evaluation
 */
public record Expressions(
        GeneratedFunction<RowProgram> code,
        int[] columns,
        RowType inputType,
        int primitives,
        RowType objectType,
        boolean deterministic)
        implements Serializable {

    Evaluator open(RuntimeContext context) throws Exception {
        RowProgram program =
                (RowProgram)
                        GeneratedClasses.compile(code, context.getUserCodeClassLoader())
                                .getConstructor(Object[].class)
                                .newInstance((Object) code.getReferences());
        program.prepare(inputType, primitives, objectType);
        program.setRuntimeContext(context);
        program.open(DefaultOpenContext.INSTANCE);
        return new Evaluator(program, deterministic);
    }

    /** Takes a block of just the columns that are read. */
    record Evaluator(RowProgram program, boolean deterministic) implements UnaryOperator<Block> {
        @Override
        public Block apply(Block input) {
            if (deterministic
                    && input.width() == 1
                    && input.column(0) instanceof BytesColumn text
                    && text.dictionary().size() <= input.rows() / 2) {
                return oncePerEntry(input, text);
            }
            if (deterministic && input.width() == 0 && input.rows() > 1) {
                return evaluate(new Block(1)).gather(new int[input.rows()]);
            }
            return evaluate(input);
        }

        /** Leaves out the entries that no row has, on which an expression might fail. */
        private Block oncePerEntry(Block input, BytesColumn text) {
            int[] ids = text.ids();
            boolean[] nulls = text.nulls();
            int nullEntry = text.dictionary().size();
            int[] numbers = new int[nullEntry + 1];
            int[] firstRows = new int[numbers.length];
            int[] picks = new int[ids.length];
            int used = 0;
            for (int row = 0; row < ids.length; row++) {
                int entry = nulls != null && nulls[row] ? nullEntry : ids[row];
                if (numbers[entry] == 0) {
                    firstRows[used] = row;
                    numbers[entry] = ++used;
                }
                picks[row] = numbers[entry] - 1;
            }
            return evaluate(input.gather(firstRows, 0, used)).gather(picks);
        }

        private Block evaluate(Block input) {
            try {
                return program.evaluate(input);
            } catch (Exception e) {
                ExceptionUtils.rethrow(e);
                throw new AssertionError(e);
            }
        }
    }
}
