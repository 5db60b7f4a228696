package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.InternalArgument;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A row for each element of an array, entry of a map, member of a bitmap or number below a BIGINT.
 */
public final class Explode extends TableFunction<RowData> {
    private static final long serialVersionUID = 1;

    private final LogicalType input;
    private final boolean outer;
    private final boolean numbered;
    private final ArrayData.ElementGetter[] getters;

    /**
     * @param outer whether an input with no rows gives one of NULLs
     * @param numbered whether an array's element has its position before it, from 0
     */
    public Explode(LogicalType input, boolean outer, boolean numbered) {
        this.input = input.copy(true);
        this.outer = outer;
        this.numbered = numbered;
        this.getters =
                input.getChildren().stream()
                        .map(type -> ArrayData.createElementGetter(type.copy(true)))
                        .toArray(ArrayData.ElementGetter[]::new);
    }

    public RowType rowType() {
        List<LogicalType> columns = new ArrayList<>();
        if (numbered || getters.length == 0) {
            columns.add((numbered ? ValueType.INT : ValueType.BIGINT).sqlType());
        }
        input.getChildren().forEach(type -> columns.add(type.copy(true)));
        return RowType.of(columns.toArray(LogicalType[]::new));
    }

    public void eval(@Nullable Object value) {
        boolean any = false;
        if (value instanceof ArrayData array) {
            for (int i = 0; i < array.size(); i++) {
                Object element = getters[0].getElementOrNull(array, i);
                collect(numbered ? GenericRowData.of(i, element) : GenericRowData.of(element));
            }
            any = array.size() > 0;
        } else if (value instanceof MapData map) {
            ArrayData keys = map.keyArray();
            ArrayData values = map.valueArray();
            for (int i = 0; i < keys.size(); i++) {
                collect(
                        GenericRowData.of(
                                getters[0].getElementOrNull(keys, i),
                                getters[1].getElementOrNull(values, i)));
            }
            any = keys.size() > 0;
        } else if (value != null) {
            any =
                    numbers(
                            value instanceof RawValueData<?> bitmap
                                    ? ObjectTypes.bitmap(bitmap).iterator()
                                    : LongStream.range(0, (Long) value).iterator());
        }
        if (outer && !any) {
            collect(new GenericRowData(Math.max(1, getters.length) + (numbered ? 1 : 0)));
        }
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return InternalArgument.inference(List.of(input), rowType());
    }

    /** One input may give billions of rows, so this watches for the task's cancellation. */
    private boolean numbers(PrimitiveIterator.OfLong numbers) {
        boolean any = numbers.hasNext();
        while (numbers.hasNext()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            collect(GenericRowData.of(numbers.nextLong()));
        }
        return any;
    }
}
