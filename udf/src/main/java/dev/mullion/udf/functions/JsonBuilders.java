package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.JsonPath;
import dev.mullion.udf.values.JsonText;
import dev.mullion.udf.values.SqlValue;
import java.util.StringJoiner;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.NullNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * Makes and changes JSON. The planner passes a {@link JsonText} parameter through {@code to_json}.
 */
public final class JsonBuilders {
    private JsonBuilders() {}

    public static JsonText toJson(SqlValue value) {
        return new JsonText(value.json());
    }

    public static JsonText jsonArray() {
        return new JsonText("[]");
    }

    @TakesNull
    public static JsonText jsonArray(@Nullable JsonText... values) {
        StringJoiner array = new StringJoiner(",", "[", "]");
        for (JsonText value : values) {
            array.add(value == null ? "null" : value.text());
        }
        return new JsonText(array.toString());
    }

    public static JsonText jsonObject() {
        return new JsonText("{}");
    }

    @TakesNull
    public static JsonText jsonObject(@Nullable JsonText... pairs) {
        ObjectNode object = JsonText.MAPPER.createObjectNode();
        for (int i = 0; i < evenLength(pairs, "key"); i += 2) {
            String key = JsonFunctions.text(tree(pairs[i]));
            if (key == null) {
                throw new UserError(
                        "A key of json_object() is NULL. Give it a name with ifnull().");
            }
            object.set(key, tree(pairs[i + 1]));
        }
        return new JsonText(object.toString());
    }

    @TakesNull
    public static @Nullable JsonText jsonSet(@Nullable Slice json, @Nullable JsonText... pairs) {
        return change(json, pairs, true, true);
    }

    @TakesNull
    public static @Nullable JsonText jsonInsert(@Nullable Slice json, @Nullable JsonText... pairs) {
        return change(json, pairs, true, false);
    }

    @TakesNull
    public static @Nullable JsonText jsonReplace(
            @Nullable Slice json, @Nullable JsonText... pairs) {
        return change(json, pairs, false, true);
    }

    public static @Nullable JsonText jsonRemove(Slice json, JsonPath... paths) {
        ArrayNode holder = hold(json);
        for (int i = 0; holder != null && i < paths.length; i++) {
            Place place = place(holder, paths[i]);
            if (place.parent instanceof ObjectNode object && place.step.key() != null) {
                object.remove(place.step.key());
            } else if (place.parent instanceof ArrayNode array && place.step.key() == null) {
                array.remove(place.step.position(array));
            }
        }
        return holder == null ? null : JsonText.of(holder.get(0));
    }

    private static @Nullable JsonText change(
            @Nullable Slice json, @Nullable JsonText[] pairs, boolean adds, boolean replaces) {
        ArrayNode holder = json == null ? null : hold(json);
        for (int i = 0; i < evenLength(pairs, "path"); i += 2) {
            String path = JsonFunctions.text(tree(pairs[i]));
            if (holder == null || path == null) {
                return null;
            }
            Place place = place(holder, JsonPath.parse(path));
            JsonNode value = tree(pairs[i + 1]);
            boolean exists = place.parent != null && place.step.in(place.parent) != null;
            if (exists ? !replaces : !adds) {
                continue;
            }
            if (place.parent instanceof ObjectNode object && place.step.key() != null) {
                object.set(place.step.key(), value);
            } else if (place.parent instanceof ArrayNode array && place.step.key() == null) {
                if (exists) {
                    array.set(place.step.position(array), value);
                } else {
                    array.insert(place.step.position(array), value);
                }
            }
        }
        return holder == null ? null : JsonText.of(holder.get(0));
    }

    /** The last step of a path, and the value that the steps before it lead to. */
    private record Place(@Nullable JsonNode parent, JsonPath.Step step) {}

    /** In an array, so that the whole document has a parent too. */
    private static @Nullable ArrayNode hold(Slice json) {
        JsonNode document = JsonText.parse(json);
        return document == null ? null : JsonText.MAPPER.createArrayNode().add(document);
    }

    private static Place place(ArrayNode holder, JsonPath path) {
        if (path.hasWildcard()) {
            throw new UserError("A path that changes JSON cannot have a *. Name each place.");
        }
        Place place = new Place(holder, new JsonPath.Step(null, 0, false));
        for (JsonPath.Step next : path.steps()) {
            place = new Place(place.parent == null ? null : place.step.in(place.parent), next);
        }
        return place;
    }

    private static JsonNode tree(@Nullable JsonText value) {
        return value == null ? NullNode.instance : value.tree();
    }

    private static int evenLength(@Nullable JsonText[] pairs, String first) {
        if (pairs.length % 2 != 0) {
            throw new UserError("The last " + first + " has no value after it.");
        }
        return pairs.length;
    }
}
