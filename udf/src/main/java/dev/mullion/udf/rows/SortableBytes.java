package dev.mullion.udf.rows;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Turns an array or a row into bytes that sort as it does: part by part, with NULL lowest. */
public final class SortableBytes extends ScalarFunction {
    /** Ends an array or a string. Every element and every byte starts with something greater. */
    private static final int END = 0;

    private static final int NULL = 1;
    private static final int PRESENT = 2;

    private final LogicalType type;
    private final Map<LogicalType, RowCollector> encoders = new HashMap<>();

    public SortableBytes(LogicalType type) {
        this.type = type;
    }

    public static boolean supports(LogicalType type) {
        return (type instanceof ArrayType || type instanceof RowType)
                ? type.getChildren().stream().allMatch(SortableBytes::supports)
                : !ColumnTypes.isSerialised(type);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        InputTypeStrategies.explicitSequence(
                                DataTypes.of(type.copy(true)).toInternal()))
                .outputTypeStrategy(TypeStrategies.explicit(DataTypes.BYTES()))
                .build();
    }

    public byte @Nullable [] eval(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(value, type, out);
        return out.toByteArray();
    }

    private void write(@Nullable Object value, LogicalType valueType, ByteArrayOutputStream out) {
        out.write(value == null ? NULL : PRESENT);
        if (value instanceof ArrayData array) {
            LogicalType elementType = ((ArrayType) valueType).getElementType();
            ArrayData.ElementGetter elements = ArrayData.createElementGetter(elementType);
            for (int i = 0; i < array.size(); i++) {
                write(elements.getElementOrNull(array, i), elementType, out);
            }
            out.write(END);
        } else if (value instanceof RowData row) {
            for (int i = 0; i < row.getArity(); i++) {
                LogicalType fieldType = valueType.getChildren().get(i);
                write(RowData.createFieldGetter(fieldType, i).getFieldOrNull(row), fieldType, out);
            }
        } else if (value != null) {
            writeScalar(value, valueType, out);
        }
    }

    private void writeScalar(Object value, LogicalType valueType, ByteArrayOutputStream out) {
        RowCollector encoder =
                encoders.computeIfAbsent(valueType, key -> new RowCollector(RowType.of(key)));
        encoder.add(GenericRowData.of(value));
        Column column = encoder.build().column(0);
        if (column instanceof BytesColumn bytes) {
            for (int i = 0; i < bytes.length(0); i++) {
                out.write(PRESENT);
                out.write(bytes.data()[bytes.start(0) + i]);
            }
            out.write(END);
        } else {
            long ordered = Doubles.ordered((LongColumn) column, ColumnTypes.of(valueType))[0];
            out.writeBytes(
                    ByteBuffer.allocate(Long.BYTES).putLong(ordered ^ Long.MIN_VALUE).array());
        }
    }
}
