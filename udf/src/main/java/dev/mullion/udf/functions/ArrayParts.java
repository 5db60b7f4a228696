package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Elements;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.JsonText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.table.data.DecimalData;
import org.jspecify.annotations.Nullable;

/** What the planner builds array operations from. Totals skip NULLs, and are NULL for no values. */
public final class ArrayParts {
    private ArrayParts() {}

    /** The argument only tells the calls for different types apart. */
    public static List<@Nullable Object> emptyArray(Slice elementType) {
        return List.of();
    }

    public static @Nullable Object arrayElement(List<@Nullable Object> array, long position) {
        long index = position < 0 ? array.size() + position : position - 1;
        return index < 0 || index >= array.size() ? null : array.get((int) index);
    }

    public static int compareArrays(List<@Nullable Object> left, List<@Nullable Object> right) {
        return Elements.compare(left, right);
    }

    public static @Nullable List<Slice> jsonElements(Slice json) {
        JsonNode array = JsonText.parse(json);
        return array == null || !array.isArray()
                ? null
                : array.valueStream().map(node -> Slice.of(node.toString())).toList();
    }

    /** Takes integers or decimals. */
    public static @Nullable BigDecimal arrayExactSum(List<@Nullable Object> numbers) {
        return numbers.stream()
                .filter(Objects::nonNull)
                .map(
                        number ->
                                number instanceof DecimalData decimal
                                        ? decimal.toBigDecimal()
                                        : BigDecimal.valueOf(((Number) number).longValue()))
                .reduce(BigDecimal::add)
                .orElse(null);
    }

    public static @Nullable Double arrayDoubleSum(List<@Nullable Object> doubles) {
        return doubles(doubles).reduce(Double::sum).orElse(null);
    }

    public static @Nullable Double arrayDoubleProduct(List<@Nullable Object> doubles) {
        return doubles(doubles).reduce((left, right) -> left * right).orElse(null);
    }

    public static long arrayValueCount(List<@Nullable Object> array) {
        return array.stream().filter(Objects::nonNull).count();
    }

    private static Stream<Double> doubles(List<@Nullable Object> array) {
        return array.stream().filter(Objects::nonNull).map(Double.class::cast);
    }
}
