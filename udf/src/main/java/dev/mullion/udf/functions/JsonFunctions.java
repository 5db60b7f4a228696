package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.JsonPath;
import dev.mullion.udf.values.JsonText;
import java.util.List;
import java.util.Locale;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.jspecify.annotations.Nullable;

/** Reads JSON text. Text that is not JSON, or a path that finds nothing, gives NULL. */
public final class JsonFunctions {
    private JsonFunctions() {}

    /** Several paths give an array, with null for each that finds nothing. */
    @Synonyms("jsonb_extract")
    public static @Nullable JsonText jsonExtract(Slice json, JsonPath... paths) {
        if (paths.length == 1) {
            return JsonText.of(paths[0].find(json));
        }
        ArrayNode all = JsonText.MAPPER.createArrayNode();
        for (JsonPath path : paths) {
            all.add(path.find(json));
        }
        return jsonValid(json) ? JsonText.of(all) : null;
    }

    @Synonyms({"json_extract_string", "jsonb_extract_string"})
    public static @Nullable String getJsonString(Slice json, JsonPath path) {
        return text(path.find(json));
    }

    @Synonyms({"json_extract_int", "jsonb_extract_int"})
    public static @Nullable Integer getJsonInt(Slice json, JsonPath path) {
        Long value = getJsonBigint(json, path);
        return value == null || value != value.intValue() ? null : value.intValue();
    }

    @Synonyms({"json_extract_bigint", "jsonb_extract_bigint"})
    public static @Nullable Long getJsonBigint(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        if (node != null && (node.isInt() || node.isLong())) {
            return node.longValue();
        }
        return node == null ? null : Conversions.textToInteger(scalar(node), Long.SIZE);
    }

    @Synonyms({"json_extract_double", "jsonb_extract_double"})
    public static @Nullable Double getJsonDouble(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        return node == null ? null : Conversions.textToDouble(scalar(node));
    }

    @Synonyms("jsonb_extract_bool")
    public static @Nullable Boolean jsonExtractBool(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        return (node != null && node.isBoolean()) ? node.booleanValue() : null;
    }

    @Synonyms("jsonb_extract_isnull")
    public static @Nullable Boolean jsonExtractIsnull(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        return node == null ? null : node.isNull();
    }

    @Synonyms("jsonb_exists_path")
    public static boolean jsonExistsPath(Slice json, JsonPath path) {
        return path.find(json) != null;
    }

    @Synonyms("jsonb_valid")
    public static boolean jsonValid(Slice json) {
        return JsonText.parse(json) != null;
    }

    @Synonyms("jsonb_parse")
    public static JsonText jsonParse(Slice text) {
        JsonText json = jsonParseErrorToNull(text);
        if (json == null) {
            throw new UserError(
                    "'%s' is not JSON. json_parse_error_to_null() gives NULL for such text."
                            .formatted(StringFunctions.left(text, 100)));
        }
        return json;
    }

    @Synonyms("jsonb_parse_error_to_null")
    public static @Nullable JsonText jsonParseErrorToNull(Slice text) {
        return JsonText.of(JsonText.parse(text));
    }

    public static @Nullable String jsonType(Slice json) {
        return jsonType(json, JsonPath.ROOT);
    }

    @Synonyms("jsonb_type")
    public static @Nullable String jsonType(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        if (node == null) {
            return null;
        }
        return switch (node.getNodeType()) {
            case BOOLEAN -> "bool";
            case NUMBER ->
                    node.isInt()
                            ? "int"
                            : node.isLong()
                                    ? "bigint"
                                    : node.isBigInteger() ? "largeint" : "double";
            default -> node.getNodeType().name().toLowerCase(Locale.ROOT);
        };
    }

    public static @Nullable Integer jsonLength(Slice json) {
        return jsonLength(json, JsonPath.ROOT);
    }

    public static @Nullable Integer jsonLength(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        return node == null ? null : node.isContainerNode() ? node.size() : 1;
    }

    public static @Nullable List<Slice> jsonKeys(Slice json) {
        return jsonKeys(json, JsonPath.ROOT);
    }

    public static @Nullable List<Slice> jsonKeys(Slice json, JsonPath path) {
        JsonNode node = path.find(json);
        return node == null || !node.isObject()
                ? null
                : node.propertyStream().map(member -> Slice.of(member.getKey())).toList();
    }

    public static @Nullable Boolean jsonContains(Slice json, Slice part) {
        return jsonContains(json, part, JsonPath.ROOT);
    }

    public static @Nullable Boolean jsonContains(Slice json, Slice part, JsonPath path) {
        JsonNode whole = path.find(json);
        JsonNode wanted = JsonText.parse(part);
        return (whole == null || wanted == null) ? null : contains(whole, wanted);
    }

    public static String jsonQuote(String text) {
        return JsonText.quote(text);
    }

    /** Anything but a JSON string stays as it is. */
    public static Slice jsonUnquote(Slice text) {
        JsonNode node = StringFunctions.ascii(text) == '"' ? JsonText.parse(text) : null;
        return node == null ? text : Slice.of(node.asText());
    }

    /** A string without its quotes, and anything else as JSON. */
    static @Nullable String text(@Nullable JsonNode node) {
        return node == null || node.isNull()
                ? null
                : node.isTextual() ? node.asText() : node.toString();
    }

    private static Slice scalar(JsonNode node) {
        return Slice.of(node.isBoolean() ? String.valueOf(node.asInt()) : node.asText());
    }

    /** MySQL's rule. */
    private static boolean contains(JsonNode whole, JsonNode part) {
        if (whole.isArray()) {
            return part.isArray()
                    ? part.valueStream().allMatch(each -> anyContains(whole, each))
                    : anyContains(whole, part);
        }
        if (whole.isObject() && part.isObject()) {
            return part.propertyStream()
                    .allMatch(
                            member ->
                                    whole.has(member.getKey())
                                            && contains(
                                                    whole.get(member.getKey()), member.getValue()));
        }
        return (whole.isNumber() && part.isNumber())
                ? whole.decimalValue().compareTo(part.decimalValue()) == 0
                : whole.equals(part);
    }

    private static boolean anyContains(JsonNode array, JsonNode part) {
        return array.valueStream().anyMatch(element -> contains(element, part));
    }
}
