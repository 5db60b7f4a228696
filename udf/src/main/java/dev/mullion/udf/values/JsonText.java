package dev.mullion.udf.values;

import static java.util.Objects.requireNonNull;

import dev.mullion.udf.rows.Slice;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.StreamReadConstraints;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.JsonStringEncoder;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.json.JsonMapper;
import org.jspecify.annotations.Nullable;

/**
 * Text that is known to be JSON. To SQL it is a string, but given straight to a function that
 * builds JSON it is nested, where any other string would be quoted.
 */
public record JsonText(String text) {
    /** Numbers keep their digits. */
    public static final JsonMapper MAPPER =
            JsonMapper.builder(
                            JsonFactory.builder()
                                    .streamReadConstraints(
                                            StreamReadConstraints.builder()
                                                    .maxStringLength(Integer.MAX_VALUE)
                                                    .build())
                                    .build())
                    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .build();

    public static @Nullable JsonText of(@Nullable JsonNode node) {
        return node == null ? null : new JsonText(node.toString());
    }

    /** Null unless the text is one JSON value. */
    public static @Nullable JsonNode parse(Slice text) {
        return JsonPath.ROOT.find(text);
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder().append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }

    public JsonNode tree() {
        return requireNonNull(parse(Slice.of(text)));
    }
}
