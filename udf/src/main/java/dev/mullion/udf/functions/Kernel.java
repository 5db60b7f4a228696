package dev.mullion.udf.functions;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function made of the public static methods of one name, one for each number of
 * arguments. It works on Flink's internal values, and any NULL argument makes the result NULL.
 */
public class Kernel extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private static final ClassValue<Map<String, List<Overload>>> OVERLOADS =
            new ClassValue<>() {
                @Override
                protected Map<String, List<Overload>> computeValue(Class<?> owner) {
                    return Arrays.stream(owner.getDeclaredMethods())
                            .filter(method -> Modifier.isPublic(method.getModifiers()))
                            .sorted(Comparator.comparingInt(Method::getParameterCount))
                            .collect(
                                    Collectors.groupingBy(
                                            method ->
                                                    method.getName()
                                                            .replaceAll("[A-Z]", "_$0")
                                                            .toLowerCase(Locale.ROOT),
                                            Collectors.mapping(
                                                    Overload::new, Collectors.toList())));
                }
            };

    private record Overload(Method method, List<ValueType> parameters, ValueType result) {
        Overload(Method method) {
            this(
                    method,
                    Arrays.stream(method.getParameterTypes()).map(ValueType::of).toList(),
                    ValueType.of(method.getReturnType()));
        }
    }

    private final Class<?> owner;
    private final String name;
    private final LogicalType resultType;
    private final @Nullable List<LogicalType> argumentTypes;
    private transient @Nullable Overload lastUsed;

    Kernel(
            Class<?> owner,
            String name,
            LogicalType resultType,
            @Nullable List<LogicalType> argumentTypes) {
        this.owner = owner;
        this.name = name;
        this.resultType = resultType.copy(true);
        this.argumentTypes = argumentTypes;
    }

    /** The functions of a class by their SQL names: {@code dateFormat} is {@code date_format}. */
    public static Map<String, Kernel> allOf(Class<?>... owners) {
        Map<String, Kernel> kernels = new TreeMap<>();
        for (Class<?> owner : owners) {
            OVERLOADS
                    .get(owner)
                    .forEach(
                            (name, overloads) ->
                                    kernels.put(
                                            name,
                                            new Kernel(
                                                    owner,
                                                    name,
                                                    overloads.get(0).result().sqlType(),
                                                    null)));
        }
        return kernels;
    }

    /** The same function for exactly these types, such as decimals of a given precision. */
    public Kernel bind(LogicalType result, List<LogicalType> arguments) {
        if (owner == FloatOrder.class) {
            return new FloatOrder.Fast(name, result, arguments);
        }
        return owner == CheckedArithmetic.class
                ? new CheckedArithmetic.Fast(name, arguments)
                : new Kernel(owner, name, result, arguments);
    }

    public String name() {
        return name;
    }

    public LogicalType resultType() {
        return resultType;
    }

    /** The parameters of each overload, fewest first. */
    public List<List<ValueType>> signatures() {
        return overloads().stream().map(Overload::parameters).toList();
    }

    public @Nullable Object eval(@Nullable Object... arguments) {
        Overload overload = lastUsed;
        if (overload == null || overload.parameters().size() != arguments.length) {
            overload =
                    overloads().stream()
                            .filter(each -> each.parameters().size() == arguments.length)
                            .findFirst()
                            .orElseThrow();
            lastUsed = overload;
        }
        Object[] values = new Object[arguments.length];
        for (int i = 0; i < values.length; i++) {
            Object argument = arguments[i];
            if (argument == null) {
                return null;
            }
            values[i] = overload.parameters().get(i).fromFlink(argument);
        }
        Object result = invoke(overload.method(), values);
        return result == null ? null : overload.result().toFlink(result, resultType);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        List<List<LogicalType>> signatures =
                argumentTypes != null
                        ? List.of(argumentTypes)
                        : signatures().stream()
                                .map(
                                        signature ->
                                                signature.stream().map(ValueType::sqlType).toList())
                                .toList();
        InputTypeStrategy[] inputs =
                signatures.stream()
                        .map(InternalArgument::sequence)
                        .toArray(InputTypeStrategy[]::new);
        return TypeInference.newBuilder()
                .inputTypeStrategy(inputs.length == 1 ? inputs[0] : InputTypeStrategies.or(inputs))
                .outputTypeStrategy(
                        TypeStrategies.explicit(DataTypeUtils.toInternalDataType(resultType)))
                .build();
    }

    private List<Overload> overloads() {
        return requireNonNull(OVERLOADS.get(owner).get(name));
    }

    private static @Nullable Object invoke(Method method, Object[] values) {
        try {
            return method.invoke(null, values);
        } catch (InvocationTargetException failure) {
            throw failure.getCause() instanceof RuntimeException cause
                    ? cause
                    : new IllegalStateException(failure);
        } catch (IllegalAccessException failure) {
            throw new LinkageError(method.toString(), failure);
        }
    }
}
