package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.InternalArgument;
import dev.mullion.udf.kernel.Overload;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.JsonText;
import dev.mullion.udf.values.SqlValue;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.json.JsonReadFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectReader;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Casts an array, or text such as {@code [1, 2]}. An element that does not convert becomes NULL.
 */
public final class ArrayCast extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private static final ObjectReader LISTS =
            JsonText.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .with(JsonReadFeature.ALLOW_SINGLE_QUOTES);

    private final LogicalType from;
    private final LogicalType to;
    private final ZoneId zone;

    public ArrayCast(LogicalType from, LogicalType to, ZoneId zone) {
        this.from = from.copy(true);
        this.to = to.copy(true);
        this.zone = zone;
    }

    /** Whether the type is made of arrays and of the types that a table can hold. */
    public static boolean supports(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case ARRAY -> supports(type.getChildren().get(0));
            case BOOLEAN, DATE, TIME_WITHOUT_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE -> true;
            default -> type.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.CHARACTER_STRING);
        };
    }

    public @Nullable Object eval(@Nullable Object value) {
        return cast(new SqlValue(value, from), to);
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return InternalArgument.inference(List.of(from), to);
    }

    private @Nullable Object cast(SqlValue given, LogicalType type) {
        if (given.value() == null) {
            return null;
        }
        if (type instanceof ArrayType arrays) {
            List<SqlValue> elements =
                    given.type() instanceof ArrayType ? given.elements() : list(given.text());
            return elements == null
                    ? null
                    : new GenericArrayData(
                            elements.stream()
                                    .map(element -> cast(element, arrays.getElementType()))
                                    .toArray());
        }
        return parse(Slice.of(given.text()), type);
    }

    private @Nullable Object parse(Slice text, LogicalType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> Conversions.textToBoolean(text);
            case TINYINT -> integer(text, Byte.SIZE, value -> ((Long) value).byteValue());
            case SMALLINT -> integer(text, Short.SIZE, value -> ((Long) value).shortValue());
            case INTEGER -> integer(text, Integer.SIZE, value -> ((Long) value).intValue());
            case BIGINT -> Conversions.textToInteger(text, Long.SIZE);
            case FLOAT ->
                    Overload.convert(
                            value -> Conversions.doubleToFloat((Double) value),
                            Conversions.textToDouble(text));
            case DOUBLE -> Conversions.textToDouble(text);
            case DECIMAL ->
                    Overload.convert(
                            ValueType.DECIMAL.writer(type),
                            Conversions.textToDecimal(
                                    text, precision(type), ((DecimalType) type).getScale()));
            case DATE ->
                    Overload.convert(
                            ValueType.DATE.writer(type), Conversions.textToDate(text, zone));
            case TIME_WITHOUT_TIME_ZONE ->
                    Overload.convert(
                            ValueType.TIME.writer(type),
                            Conversions.textToTime(text, precision(type), zone));
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                    Overload.convert(
                            ValueType.DATETIME.writer(type),
                            Conversions.textToDatetime(text, Math.min(6, precision(type)), zone));
            default -> StringFunctions.left(text, LogicalTypeChecks.getLength(type)).toStringData();
        };
    }

    private static @Nullable Object integer(Slice text, int bits, ValueType.Converter narrow) {
        return Overload.convert(narrow, Conversions.textToInteger(text, bits));
    }

    private static int precision(LogicalType type) {
        return LogicalTypeChecks.getPrecision(type);
    }

    private static @Nullable List<SqlValue> list(String text) {
        try {
            JsonNode list = LISTS.readTree(text);
            return list.isArray()
                    ? list.valueStream()
                            .map(node -> StringData.fromString(JsonFunctions.text(node)))
                            .map(element -> new SqlValue(element, ValueType.STRING.sqlType()))
                            .toList()
                    : null;
        } catch (JsonProcessingException | NumberFormatException notAList) {
            return null;
        }
    }
}
