package dev.mullion.udf.kernel;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionKind;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.utils.DataTypeUtils;

/**
 * A scalar function made of the public static methods of one name, which take and return the Java
 * types of {@link ValueType}. A NULL argument makes the result NULL, but see {@link TakesNull}.
 */
public record Kernel(Class<?> owner, String name) implements SpecializedFunction {
    private static final ClassValue<Map<String, List<Overload>>> OVERLOADS =
            new ClassValue<>() {
                @Override
                protected Map<String, List<Overload>> computeValue(Class<?> owner) {
                    return Arrays.stream(owner.getDeclaredMethods())
                            .filter(method -> Modifier.isPublic(method.getModifiers()))
                            .sorted(Comparator.comparing(Method::toString))
                            .map(Overload::of)
                            .collect(Collectors.groupingBy(each -> sqlName(each.method())));
                }
            };

    /** The functions of a class by their SQL names: {@code dateFormat} is {@code date_format}. */
    public static Map<String, Kernel> allOf(Class<?>... owners) {
        Map<String, Kernel> kernels = new TreeMap<>();
        for (Class<?> owner : owners) {
            for (String name : OVERLOADS.get(owner).keySet()) {
                Kernel kernel = new Kernel(owner, name);
                kernels.put(name, kernel);
                kernel.overloads().stream()
                        .flatMap(
                                each ->
                                        Stream.ofNullable(
                                                each.method().getAnnotation(Synonyms.class)))
                        .flatMap(synonyms -> Arrays.stream(synonyms.value()))
                        .forEach(synonym -> kernels.put(synonym, kernel));
            }
        }
        return Collections.unmodifiableMap(kernels);
    }

    /** The function for exactly these types, such as decimals of a given precision. */
    public BoundKernel bind(LogicalType result, List<LogicalType> arguments) {
        BoundAs direct = owner.getAnnotation(BoundAs.class);
        if (direct == null) {
            return new BoundKernel(this, result, arguments);
        }
        try {
            return direct.value()
                    .getConstructor(Kernel.class, LogicalType.class, List.class)
                    .newInstance(this, result, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError(direct.toString(), failure);
        }
    }

    /** The result's type, unless the planner binds the kernel to another. */
    public LogicalType resultType() {
        return overloads().get(0).result().sqlType();
    }

    public int leastArguments() {
        return overloads().stream().mapToInt(Overload::leastArguments).min().orElseThrow();
    }

    public int mostArguments() {
        return overloads().stream().mapToInt(Overload::mostArguments).max().orElseThrow();
    }

    /** The method that takes such arguments with the fewest casts, if any takes that many. */
    public Optional<Overload> overload(List<LogicalType> arguments) {
        return overloads().stream()
                .filter(each -> each.leastArguments() <= arguments.size())
                .filter(each -> each.mostArguments() >= arguments.size())
                .min(Comparator.comparingInt(each -> each.cost(arguments)));
    }

    @Override
    public FunctionKind getKind() {
        return FunctionKind.SCALAR;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(new KernelArguments(this))
                .outputTypeStrategy(
                        TypeStrategies.explicit(DataTypeUtils.toInternalDataType(resultType())))
                .build();
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        return bind(
                resultType(),
                context.getCallContext().getArgumentDataTypes().stream()
                        .map(DataType::getLogicalType)
                        .toList());
    }

    public boolean returnsJson() {
        return overloads().get(0).result() == ValueType.JSON;
    }

    /** Whether it can do without our planner. */
    public boolean hasFixedTypes() {
        return overloads().stream()
                .flatMap(each -> each.parameters().stream())
                .noneMatch(
                        Set.of(ValueType.ARRAY, ValueType.ELEMENT, ValueType.ANY, ValueType.JSON)
                                ::contains);
    }

    public List<Overload> overloads() {
        return requireNonNull(OVERLOADS.get(owner).get(name));
    }

    private static String sqlName(Method method) {
        return method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }
}
