package dev.mullion.udf.kernel;

import static java.lang.invoke.MethodType.genericMethodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** One method of a {@link Kernel}. If it has variable arguments, it needs at least one of them. */
public record Overload(Method method, List<ValueType> parameters, ValueType result) {
    private static final MethodHandle CONVERT =
            handle(
                    Arrays.stream(Overload.class.getDeclaredMethods())
                            .filter(method -> method.getName().equals("convert"))
                            .findFirst()
                            .orElseThrow());

    static Overload of(Method method) {
        Type[] types = method.getGenericParameterTypes();
        int last = types.length - 1;
        if (method.isVarArgs()) {
            types[last] =
                    types[last] instanceof GenericArrayType array
                            ? array.getGenericComponentType()
                            : method.getParameterTypes()[last].getComponentType();
        }
        return new Overload(
                method,
                Arrays.stream(types).map(ValueType::of).toList(),
                ValueType.of(method.getGenericReturnType()));
    }

    public ValueType parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    public boolean takesNull() {
        return method.isAnnotationPresent(TakesNull.class);
    }

    int leastArguments() {
        return parameters.size();
    }

    int mostArguments() {
        return method.isVarArgs() ? Integer.MAX_VALUE : parameters.size();
    }

    /** What it costs to pass such arguments. If each overload needs a cast, text is the safest. */
    int cost(List<LogicalType> arguments) {
        return IntStream.range(0, arguments.size())
                .map(i -> parameter(i).holds(arguments.get(i)) ? 0 : parameter(i).isText() ? 2 : 3)
                .sum();
    }

    /** The method on Flink's values. The JIT compiles it as one piece with the conversions. */
    MethodHandle link(List<LogicalType> arguments, LogicalType resultType) {
        MethodHandle target = handle(method).asFixedArity();
        if (method.isVarArgs()) {
            target =
                    target.asCollector(
                            target.type().lastParameterType(),
                            arguments.size() - parameters.size() + 1);
        }
        MethodHandle[] readers = new MethodHandle[arguments.size()];
        Arrays.setAll(readers, i -> CONVERT.bindTo(parameter(i).reader(arguments.get(i))));
        return MethodHandles.filterReturnValue(
                MethodHandles.filterArguments(
                        target.asType(genericMethodType(readers.length)), 0, readers),
                CONVERT.bindTo(result.writer(resultType)));
    }

    public static @Nullable Object convert(ValueType.Converter converter, @Nullable Object value) {
        return value == null ? null : converter.convert(value);
    }

    private static MethodHandle handle(Method method) {
        try {
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException failure) {
            throw new LinkageError(method.toString(), failure);
        }
    }
}
