package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.PackedRows;
import dev.mullion.columnar.block.Block;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.ColumnTypes;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;

/** Turns the {@link PackedRows} that an aggregate gives for a list into an array. */
public final class ListArray extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final LogicalType element;
    private transient @Nullable BlockRow rows;

    public ListArray(LogicalType element) {
        this.element = element.copy(true);
    }

    /** No list gives an empty array. */
    public ArrayData eval(byte @Nullable [] list) {
        if (list == null) {
            return new GenericArrayData(new Object[0]);
        }
        Block values = PackedRows.unpack(list, 0, list.length, List.of(ColumnTypes.of(element)));
        BlockRow row = rows == null ? new BlockRow(RowType.of(element)) : rows;
        rows = row;
        row.pointTo(values);
        RowData.FieldGetter getter = RowData.createFieldGetter(element, 0);
        Object[] elements = new Object[values.rows()];
        Arrays.setAll(elements, index -> getter.getFieldOrNull(row.moveTo(index)));
        return new GenericArrayData(elements);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(InputTypeStrategies.explicitSequence(DataTypes.BYTES()))
                .outputTypeStrategy(
                        TypeStrategies.explicit(
                                DataTypeUtils.toInternalDataType(new ArrayType(element))))
                .build();
    }
}
