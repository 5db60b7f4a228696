package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.InternalArgument;
import dev.mullion.udf.kernel.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** {@code (a, b) IN ((1, 2), ...)} for a long list of constants, none of which is NULL. */
public final class InRows extends ScalarFunction {
    private static final long serialVersionUID = 1;

    /** Bounds the memory that rows with NULLs in ever other places can take. */
    private static final int MAX_KEPT_SETS = 16;

    private final List<LogicalType> types;
    private final List<List<Object>> rows;

    /** For some of the columns, the values that the rows have in them. */
    private transient @Nullable Map<BitSet, Set<List<Object>>> sets;

    /** The constants are in Flink's internal form. */
    public InRows(List<LogicalType> types, List<List<Object>> rows) {
        this.types = types.stream().map(type -> type.copy(true)).toList();
        this.rows = rows.stream().map(row -> row.stream().map(InSet::key).toList()).toList();
    }

    /** With NULLs among the values the answer is unknown, unless the others rule out every row. */
    public @Nullable Boolean eval(@Nullable Object... values) {
        BitSet known = new BitSet();
        List<Object> key = new ArrayList<>(values.length);
        for (int column = 0; column < values.length; column++) {
            Object value = values[column];
            if (value != null) {
                known.set(column);
                key.add(InSet.key(value));
            }
        }
        if (!set(known).contains(key)) {
            return false;
        }
        return key.size() == values.length ? true : null;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        return InternalArgument.inference(types, ValueType.BOOLEAN.sqlType());
    }

    private Set<List<Object>> set(BitSet columns) {
        sets = Objects.requireNonNullElseGet(sets, HashMap::new);
        if (sets.size() > MAX_KEPT_SETS) {
            sets.clear();
        }
        return sets.computeIfAbsent(
                columns,
                wanted ->
                        rows.stream()
                                .map(row -> wanted.stream().mapToObj(row::get).toList())
                                .collect(Collectors.toSet()));
    }
}
