package dev.mullion.runtime.calc;

import java.io.Serializable;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Expressions as Flink's code generator compiled them.
 *
 * @param columns the columns that they read, in the order of {@code inputType}
 * @param primitives how many results are Java primitives; the rest are of {@code objectType}
 * @param deterministic whether equal rows may share one evaluation
 */
public record Expressions(
        GeneratedSource code,
        int[] columns,
        RowType inputType,
        int primitives,
        RowType objectType,
        boolean deterministic,
        @Nullable Shortcut shortcut)
        implements Serializable {

    /** The same expressions, with a way that is tried before their code. */
    public Expressions with(Shortcut quicker) {
        return new Expressions(
                code, columns, inputType, primitives, objectType, deterministic, quicker);
    }

    RowProgram open(RuntimeContext context) throws Exception {
        RowProgram program = (RowProgram) code.instantiate(context.getUserCodeClassLoader());
        program.prepare(inputType, primitives, objectType);
        program.setRuntimeContext(context);
        program.open(DefaultOpenContext.INSTANCE);
        return program;
    }
}
