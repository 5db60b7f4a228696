package dev.mullion.udf.values;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.rows.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A path such as {@code $.a."b.c"[0][last-1][*].*}. */
public record JsonPath(List<Step> steps) {
    public static final JsonPath ROOT = new JsonPath(List.of());

    private static final Pattern STEP =
            Pattern.compile(
                    "\\s*(?:(?<any>\\.\\*|\\.?\\[\\s*\\*\\s*])"
                            + "|\\.?\\[\\s*(?:(?<index>-?\\d{1,9})|last(?:\\s*-\\s*(?<back>\\d{1,9}))?)\\s*]"
                            + "|\\.(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\")|\\.(?<key>[^.\\[\"*]+))");

    /** A member if it has a key, else an element, which counts from the end if negative. */
    public record Step(@Nullable String key, int index, boolean wildcard) {
        /** As in MySQL, a value that is no array is its own only element. */
        public @Nullable JsonNode in(JsonNode node) {
            if (key != null) {
                return node.get(key);
            }
            return node.isArray() ? node.get(position(node)) : index == 0 ? node : null;
        }

        public int position(JsonNode array) {
            return index < 0 ? array.size() + index : index;
        }
    }

    public static JsonPath parse(String written) {
        String text = written.strip();
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        int at = text.startsWith("$") ? 1 : -1;
        while (at > 0 && at < text.length() && step.region(at, text.length()).lookingAt()) {
            steps.add(step(step, written));
            at = step.end();
        }
        if (at != text.length()) {
            throw invalid(written);
        }
        return new JsonPath(steps);
    }

    public boolean hasWildcard() {
        return steps.stream().anyMatch(Step::wildcard);
    }

    /**
     * Null if there is no such value or the text is not JSON. A wildcard gives an array of all that
     * it finds. Only the part that the first plain steps lead to is built as a tree.
     */
    public @Nullable JsonNode find(Slice text) {
        try (JsonParser parser =
                JsonText.MAPPER.createParser(text.data(), text.start(), text.length())) {
            List<JsonNode> found = new ArrayList<>(1);
            if (parser.nextToken() != null) {
                search(parser, 0, found);
            }
            if (found.isEmpty() || parser.nextToken() != null) {
                return null;
            }
            return hasWildcard() ? JsonText.MAPPER.createArrayNode().addAll(found) : found.get(0);
        } catch (IOException | NumberFormatException notJson) {
            return null;
        }
    }

    /** Reads the value at which the parser stands, to its end. */
    private void search(JsonParser parser, int depth, List<JsonNode> found) throws IOException {
        Step step = depth < steps.size() ? steps.get(depth) : null;
        boolean plain = step != null && !step.wildcard && step.index >= 0;
        if (step == null
                || !plain
                || !parser.hasToken(
                        step.key == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            collect(JsonText.MAPPER.readTree(parser), depth, found);
            return;
        }
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            boolean wanted =
                    step.key == null ? index == step.index : step.key.equals(parser.currentName());
            if (step.key != null) {
                parser.nextToken();
            }
            if (wanted) {
                found.clear();
                search(parser, depth + 1, found);
            } else {
                parser.skipChildren();
            }
        }
    }

    private void collect(@Nullable JsonNode node, int depth, List<JsonNode> found) {
        if (node == null) {
            return;
        }
        if (depth == steps.size()) {
            found.add(node);
        } else if (!steps.get(depth).wildcard) {
            collect(steps.get(depth).in(node), depth + 1, found);
        } else if (node.isArray() == (steps.get(depth).key == null)) {
            node.forEach(child -> collect(child, depth + 1, found));
        }
    }

    private static Step step(Matcher step, String path) {
        if (step.group("any") != null) {
            return new Step(step.group("any").endsWith("]") ? null : "*", 0, true);
        } else if (step.group("key") != null) {
            return new Step(step.group("key"), 0, false);
        } else if (step.group("quoted") != null) {
            JsonNode key = JsonText.parse(Slice.of(step.group("quoted")));
            if (key == null) {
                throw invalid(path);
            }
            return new Step(key.asText(), 0, false);
        } else if (step.group("index") != null) {
            return new Step(null, Integer.parseInt(step.group("index")), false);
        }
        return new Step(
                null,
                step.group("back") == null ? -1 : -1 - Integer.parseInt(step.group("back")),
                false);
    }

    private static UserError invalid(String path) {
        return new UserError(
                "'" + path + "' is not a JSON path. Write one like '$.name[0].\"a key\"'.");
    }
}
