package dev.mullion.udf.kernel;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentCount;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.logical.LogicalType;

/** What a kernel takes under Flink's own planner, which then adds its implicit casts. */
record KernelArguments(Kernel kernel) implements InputTypeStrategy {
    @Override
    public ArgumentCount getArgumentCount() {
        return ConstantArgumentCount.between(kernel.leastArguments(), kernel.mostArguments());
    }

    @Override
    public Optional<List<DataType>> inferInputTypes(CallContext call, boolean throwOnFailure) {
        List<LogicalType> types =
                call.getArgumentDataTypes().stream().map(DataType::getLogicalType).toList();
        return kernel.overload(types)
                .map(
                        overload ->
                                IntStream.range(0, types.size())
                                        .mapToObj(i -> overload.parameter(i).sqlType())
                                        .toList())
                .flatMap(
                        wanted ->
                                InternalArgument.sequence(wanted)
                                        .inferInputTypes(call, throwOnFailure));
    }

    @Override
    public List<Signature> getExpectedSignatures(FunctionDefinition function) {
        return kernel.overloads().stream()
                .map(
                        overload ->
                                Signature.of(
                                        overload.parameters().stream()
                                                .map(ValueType::sqlType)
                                                .map(InternalArgument::new)
                                                .map(each -> each.getExpectedArgument(function, 0))
                                                .toList()))
                .toList();
    }
}
