package dev.mullion.udf.functions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code group_concat}. Its keys come from {@link CodePointOrder#sortKey}. Flink's LISTAGG has no
 * order, and copies its whole text for each row.
 */
public final class GroupConcat extends AggregateFunction<String, GroupConcat.Texts> {
    private static final long serialVersionUID = 1;

    private static final class Keyed {
        final String key;
        final String text;

        Keyed(String key, String text) {
            this.key = key;
            this.text = text;
        }
    }

    /** The values so far. Flink would convert an accumulator of any other type for each row. */
    @DataTypeHint("RAW")
    public static final class Texts {
        private final List<Keyed> values = new ArrayList<>();
        private String separator = "";
        private boolean distinct;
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
            texts.values.add(new Keyed(key, text));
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
