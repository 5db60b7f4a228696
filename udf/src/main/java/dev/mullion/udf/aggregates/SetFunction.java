package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.Cardinality;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.Arrays;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.InputTypeStrategies;

/** A bitmap or sketch aggregate that is whole in itself: no rows give an empty set, or 0. */
public class SetFunction extends AccumulatorFunction {
    private static final long serialVersionUID = 1;

    private final boolean givesSize;

    /** With BIGINT for its result, it gives the size of the set. */
    SetFunction(Aggregation set, DataType result, DataType... arguments) {
        super(
                set,
                Arrays.stream(arguments).map(DataType::getLogicalType).toList(),
                result.getLogicalType());
        givesSize = !ObjectTypes.isObject(result.getLogicalType());
    }

    @Override
    public Object getValue(Partial partial) {
        Object value = super.getValue(partial);
        if (value != null) {
            return value;
        }
        // An empty bitmap and an empty sketch are the same byte.
        return givesSize ? (Object) 0L : RawValueData.fromBytes(Bitmap64.EMPTY.toBytes());
    }

    @Override
    final Aggregation aggregation(Partial partial) {
        return givesSize ? new Cardinality(set(partial)) : set(partial);
    }

    Aggregation set(Partial partial) {
        return super.aggregation(partial);
    }

    static ArgumentTypeStrategy internal(DataType type) {
        return InputTypeStrategies.explicit(type.toInternal());
    }
}
