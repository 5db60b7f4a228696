package dev.mullion.udf.kernel;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.rows.Slice;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * How kernels see an array: as a list that reads it in place. A string in it is a {@link Slice}, an
 * array is another list, and anything else is in Flink's form.
 */
public final class Elements {
    /** The most elements that a function will make from a short input. */
    private static final long MAX_MADE = Math.min(1 << 24, Runtime.getRuntime().maxMemory() / 64);

    private Elements() {}

    static ValueType.Converter reader(LogicalType type) {
        if (!(type instanceof ArrayType arrays)) {
            return type.is(LogicalTypeFamily.CHARACTER_STRING)
                    ? value -> Slice.of((BinaryStringData) value)
                    : value -> value;
        }
        ArrayData.ElementGetter getter =
                ArrayData.createElementGetter(arrays.getElementType().copy(true));
        ValueType.Converter reader = reader(arrays.getElementType());
        return value -> {
            ArrayData array = (ArrayData) value;
            return new AbstractList<@Nullable Object>() {
                @Override
                public @Nullable Object get(int index) {
                    return Overload.convert(reader, getter.getElementOrNull(array, index));
                }

                @Override
                public int size() {
                    return array.size();
                }
            };
        };
    }

    static @Nullable Object toFlink(@Nullable Object value) {
        if (value instanceof List<?> list) {
            @Nullable Object[] elements = new Object[list.size()];
            Arrays.setAll(elements, i -> toFlink(list.get(i)));
            return new GenericArrayData(elements);
        }
        return value instanceof Slice text ? text.toStringData() : value;
    }

    /** SQL's order of two elements of one type, with NULL lowest. */
    @SuppressWarnings("unchecked")
    public static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        } else if (left instanceof Slice text) {
            return text.compare((Slice) right);
        } else if (left instanceof Double || left instanceof Float) {
            return Double.compare(
                    ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        } else if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        } else if (left instanceof List<?> list) {
            return Arrays.compare(list.toArray(), ((List<?>) right).toArray(), Elements::compare);
        } else if (left instanceof Comparable<?> value) {
            return ((Comparable<Object>) value).compareTo(right);
        }
        throw new UserError(
                "The elements of this array cannot be compared. Use an array of numbers, strings or dates.");
    }

    public static int checkedSize(long size) {
        if (size > MAX_MADE) {
            throw new UserError(
                    "A list of %d elements is too long for one value. The most is %d; LATERAL VIEW gives any number of rows."
                            .formatted(size, MAX_MADE));
        }
        return (int) Math.max(0, size);
    }
}
