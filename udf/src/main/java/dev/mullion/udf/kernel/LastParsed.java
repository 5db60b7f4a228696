package dev.mullion.udf.kernel;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses an argument that is nearly always a constant, such as a pattern or a unit. */
final class LastParsed implements ValueType.Converter {
    private record Entry(String text, Object parsed) {}

    private final Function<String, Object> parser;
    private @Nullable Entry last;

    LastParsed(Function<String, Object> parser) {
        this.parser = parser;
    }

    @Override
    public Object convert(Object value) {
        String text = value.toString();
        Entry entry = last;
        if (entry == null || !entry.text.equals(text)) {
            entry = new Entry(text, parser.apply(text));
            last = entry;
        }
        return entry.parsed;
    }
}
