package dev.mullion.runtime.calc;

import java.io.Serializable;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.RowType;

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
}
