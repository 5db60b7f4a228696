package dev.mullion.runtime.expression;

import dev.mullion.runtime.calc.BlockCalc;
import dev.mullion.udf.kernel.InternalArgument;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * A part of a long expression in a class of its own, as a function of the columns that it reads.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class CompiledPart extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final GeneratedFunction<FlatMapFunction<RowData, RowData>> code;
    private final List<LogicalType> arguments;
    private final LogicalType result;
    private transient FlatMapFunction<RowData, RowData> function;
    private transient List<RowData> output;

    /** The code turns a row of the arguments into a {@link GenericRowData} of the result. */
    public CompiledPart(
            GeneratedFunction<FlatMapFunction<RowData, RowData>> code,
            List<LogicalType> arguments,
            LogicalType result) {
        this.code = code;
        this.arguments = arguments;
        this.result = result;
    }

    @Override
    public void open(FunctionContext context) throws Exception {
        ClassLoader loader = context.getUserCodeClassLoader();
        output = new ArrayList<>(1);
        function = code.newInstance(loader);
        FunctionUtils.setFunctionRuntimeContext(function, BlockCalc.contextOutsideTask(loader));
        FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
    }

    public @Nullable Object eval(@Nullable Object... columns) throws Exception {
        function.flatMap(GenericRowData.of(columns), new ListCollector<>(output));
        return ((GenericRowData) output.remove(0)).getField(0);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return InternalArgument.inference(arguments, result);
    }
}
