package dev.mullion.udf.values;

import dev.mullion.columnar.text.NumberText;
import dev.mullion.columnar.text.TimeText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** A value in Flink's form with its type, for a kernel that takes any. */
public record SqlValue(@Nullable Object value, LogicalType type) {
    /** As CAST spells it. An array is {@code ["a", "b"]}, as Doris prints one. */
    public String text() {
        if (value == null) {
            return "null";
        }
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case FLOAT -> NumberText.format((Float) value);
            case DOUBLE -> NumberText.format((Double) value);
            case DECIMAL -> ((DecimalData) value).toBigDecimal().toPlainString();
            case BINARY, VARBINARY -> new String((byte[]) value, StandardCharsets.UTF_8);
            case DATE -> TimeText.formatDate((Integer) value);
            case TIME_WITHOUT_TIME_ZONE ->
                    TimeText.formatTime((Integer) value * 1000L, precision());
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    TimeText.formatDateTime(micros((TimestampData) value), precision());
            case ARRAY, MAP, MULTISET, ROW -> nested(false);
            default -> value.toString();
        };
    }

    public String json() {
        return spelled(true);
    }

    /** The elements of an array. */
    public List<SqlValue> elements() {
        return elements((ArrayData) value, ((ArrayType) type).getElementType());
    }

    private String spelled(boolean strictJson) {
        if (value == null) {
            return "null";
        }
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> strictJson ? value.toString() : text();
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> text();
            case FLOAT, DOUBLE ->
                    Double.isFinite(((Number) value).doubleValue())
                            ? text()
                            : JsonText.quote(text());
            case ARRAY, MAP, MULTISET, ROW -> nested(strictJson);
            default -> JsonText.quote(text());
        };
    }

    private String nested(boolean strictJson) {
        String comma = strictJson ? "," : ", ";
        if (value instanceof ArrayData) {
            StringJoiner array = new StringJoiner(comma, "[", "]");
            elements().forEach(element -> array.add(element.spelled(strictJson)));
            return array.toString();
        }
        List<String> names;
        List<SqlValue> values;
        List<LogicalType> parts = type.getChildren();
        if (value instanceof MapData map) {
            names = elements(map.keyArray(), parts.get(0)).stream().map(SqlValue::text).toList();
            values =
                    elements(
                            map.valueArray(),
                            type instanceof MapType ? parts.get(1) : new IntType());
        } else {
            names = LogicalTypeChecks.getFieldNames(type);
            values =
                    IntStream.range(0, parts.size())
                            .mapToObj(
                                    i ->
                                            new SqlValue(
                                                    RowData.createFieldGetter(parts.get(i), i)
                                                            .getFieldOrNull((RowData) value),
                                                    parts.get(i)))
                            .toList();
        }
        StringJoiner object = new StringJoiner(comma, "{", "}");
        for (int i = 0; i < names.size(); i++) {
            object.add(JsonText.quote(names.get(i)) + ":" + values.get(i).spelled(strictJson));
        }
        return object.toString();
    }

    private static List<SqlValue> elements(@Nullable ArrayData array, LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        return IntStream.range(0, array == null ? 0 : array.size())
                .mapToObj(i -> new SqlValue(getter.getElementOrNull(array, i), type))
                .toList();
    }

    private static long micros(TimestampData time) {
        return time.getMillisecond() * 1000 + time.getNanoOfMillisecond() / 1000;
    }

    private int precision() {
        return Math.min(TimeText.MAX_PRECISION, LogicalTypeChecks.getPrecision(type));
    }
}
