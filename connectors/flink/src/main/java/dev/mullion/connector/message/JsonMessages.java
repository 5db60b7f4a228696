package dev.mullion.connector.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.file.JsonRecords;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.udf.functions.JsonFunctions;
import dev.mullion.udf.rows.Slice;
import dev.mullion.udf.values.JsonPath;
import java.io.CharConversionException;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

/** Reads messages of any number of JSON values. A nested value becomes its JSON text. */
final class JsonMessages extends MessageReader {
    private static final int MISSING = -1;
    private static final int NULL = -2;

    private final MessageFormat.Json format;

    private final List<JsonPath.Step> root;
    private final WantedPaths wanted;

    /** The current row. A length may also be MISSING or NULL. */
    private byte[] data = new byte[256];

    private final int[] starts;
    private final int[] lengths;
    private int used;
    private @Nullable String problem;

    JsonMessages(MessageFormat.Json format, List<ColumnDefinition> columns, ZoneId zone) {
        super(columns, zone);
        this.format = format;

        root = path(format.root()).steps();
        if (!root.stream().allMatch(WantedPaths::isPlain)) {
            throw new UserError(
                    "The json_root '%s' must lead to one value by keys and positions. Use strip_outer_array for the elements of an array."
                            .formatted(format.root()));
        }
        wanted =
                format.paths().isEmpty()
                        ? WantedPaths.named(columns.stream().map(ColumnDefinition::name).toList())
                        : WantedPaths.of(format.paths().stream().map(JsonMessages::path).toList());
        starts = new int[columns.size()];
        lengths = new int[columns.size()];
    }

    @Override
    public void read(byte[] message, Listener listener) throws IOException {
        try (JsonParser parser = JsonRecords.JSON.createParser(message)) {
            while (parser.nextToken() != null) {
                findRows(parser, 0, format.stripArray(), listener);
            }
        } catch (JsonProcessingException invalid) {
            addMalformed(JsonRecords.invalid(invalid, ""), listener);
        } catch (CharConversionException invalid) {
            addMalformed("it is not UTF-8 text", listener);
        }
    }

    /** Doris writes the whole value as "$.". */
    private static JsonPath path(String text) {
        return JsonPath.parse(text.equals("$.") ? "$" : text);
    }

    /** Reads the value at which the parser stands, which is so many steps down the root's path. */
    private void findRows(JsonParser parser, int depth, boolean strip, Listener listener)
            throws IOException {
        JsonPath.Step step = depth < root.size() ? root.get(depth) : null;
        String key = step == null ? null : step.key();
        if (strip && parser.isExpectedStartArrayToken() && (step == null || key != null)) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                findRows(parser, depth, step != null, listener);
            }
            return;
        }
        if (step == null) {
            addRow(parser, listener);
            return;
        }
        boolean found = false;
        if (parser.hasToken(key == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
                if (key != null) {
                    parser.nextToken();
                }
                if (key == null ? index == step.index() : key.equals(parser.currentName())) {
                    found = true;
                    findRows(parser, depth + 1, strip, listener);
                }
                parser.skipChildren();
            }
        }
        parser.skipChildren();
        if (!found) {
            addMalformed("it has nothing at the json_root " + format.root(), listener);
        }
    }

    private void addRow(JsonParser parser, Listener listener) throws IOException {
        Arrays.fill(lengths, MISSING);
        used = 0;
        problem = null;
        if (wanted.wantsOnlyMembers() && !parser.isExpectedStartObjectToken()) {
            problem =
                    parser.isExpectedStartArrayToken() && !format.stripArray()
                            ? "it is a JSON array (set strip_outer_array to load its elements)"
                            : "it is not a JSON object";
        }
        collect(parser, wanted);
        if (problem == null && isAllMissing()) {
            problem =
                    format.paths().isEmpty()
                            ? "it has no key that names a column"
                            : "it has nothing at any of the jsonpaths";
        }
        if (problem != null) {
            addMalformed(problem, listener);
            return;
        }
        for (int field = 0; field < fields.length; field++) {
            if (lengths[field] == MISSING) {
                addDefault(field);
            } else if (lengths[field] == NULL) {
                fields[field].appendNull();
            } else {
                fields[field].append(data, starts[field], lengths[field]);
            }
        }
        listener.added(null);
    }

    private boolean isAllMissing() {
        for (int length : lengths) {
            if (length != MISSING) {
                return false;
            }
        }
        return true;
    }

    /** Reads the value at which the parser stands, to its end. */
    private void collect(JsonParser parser, @Nullable WantedPaths paths) throws IOException {
        if (paths == null) {
            parser.skipChildren();
        } else if (!parser.currentToken().isStructStart()) {
            for (int end = 0; end < paths.ends.size(); end++) {
                if (paths.ends.get(end).rest().steps().isEmpty()) {
                    setScalar(paths.ends.get(end).field(), parser);
                }
            }
        } else if (paths.ends.isEmpty()) {
            collectInside(parser, paths);
        } else {
            collectWhole(JsonRecords.nested(parser), paths);
        }
    }

    private void collectInside(JsonParser parser, WantedPaths paths) throws IOException {
        if (parser.isExpectedStartArrayToken()) {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                collect(parser, paths.element(index));
            }
            return;
        }
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            collect(parser, paths.member(name));
        }
    }

    private void collectWhole(String json, WantedPaths paths) throws IOException {
        for (WantedPaths.End end : paths.ends) {
            String found =
                    end.rest().steps().isEmpty()
                            ? json
                            : JsonFunctions.getJsonString(Slice.of(json), end.rest());
            if (found != null) {
                set(end.field(), found);
            }
        }
        if (paths.goesDeeper()) {
            try (JsonParser again = JsonRecords.JSON.createParser(json)) {
                again.nextToken();
                collectInside(again, paths);
            }
        }
    }

    /** Makes no string of ASCII text. */
    private void setScalar(int field, JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            lengths[field] = NULL;
            return;
        }
        char[] text = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int length = parser.getTextLength();
        int to = reserve(field, length);
        int bits = 0;
        for (int at = 0; at < length; at++) {
            bits |= text[from + at];
            data[to + at] = (byte) text[from + at];
        }
        if (bits > Byte.MAX_VALUE) {
            set(field, parser.getText());
        }
    }

    private void set(int field, String text) {
        if (!JsonRecords.isUnicode(text)) {
            problem = "'%s' holds half of a surrogate pair".formatted(columns.get(field).name());
        }
        byte[] bytes = text.getBytes(UTF_8);
        int to = reserve(field, bytes.length);
        System.arraycopy(bytes, 0, data, to, bytes.length);
    }

    private int reserve(int field, int length) {
        if (data.length - used < length) {
            data = Arrays.copyOf(data, 2 * (used + length));
        }
        starts[field] = used;
        lengths[field] = length;
        used += length;
        return starts[field];
    }
}
