package dev.mullion.udf.functions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.functions.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** {@code group_concat} with ORDER BY. Its keys come from {@link CodePointOrder#sortKey}. */
public final class OrderedConcat extends AggregateFunction<String, OrderedConcat.Texts> {
    private static final long serialVersionUID = 1;

    /** A value with its place in the order. */
    public static final class Keyed {
        public String key = "";
        public String text = "";
    }

    /** The values so far. */
    public static final class Texts {
        public List<Keyed> values = new ArrayList<>();
        public String separator = "";
        public boolean distinct;
    }

    @Override
    public Texts createAccumulator() {
        return new Texts();
    }

    public void accumulate(
            Texts texts,
            @Nullable String text,
            @Nullable String separator,
            String key,
            Boolean distinct) {
        if (text != null && separator != null) {
            Keyed value = new Keyed();
            value.key = key;
            value.text = text;
            texts.values.add(value);
            texts.separator = separator;
            texts.distinct = distinct;
        }
    }

    @Override
    public @Nullable String getValue(Texts texts) {
        if (texts.values.isEmpty()) {
            return null;
        }
        texts.values.sort(Comparator.comparing(value -> value.key));
        Stream<String> ordered = texts.values.stream().map(value -> value.text);
        return (texts.distinct ? ordered.distinct() : ordered)
                .collect(Collectors.joining(texts.separator));
    }
}
