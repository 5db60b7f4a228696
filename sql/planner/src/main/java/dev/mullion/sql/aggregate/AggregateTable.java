package dev.mullion.sql.aggregate;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The dialect's aggregates by name. */
public final class AggregateTable {
    /** Writes a call in terms of {@link OwnAggregate}s and COUNT. This also decides its type. */
    interface Expansion {
        RexNode expand(Aggregates aggregates, List<RexNode> arguments);
    }

    /**
     * @param size for a bitmap or sketch, the expansion that gives its size instead
     */
    public record Entry(
            int leastArguments, int mostArguments, Expansion expansion, @Nullable Expansion size) {}

    private final Map<String, Entry> entries = new HashMap<>();

    private AggregateTable() {}

    static Map<String, Entry> build() {
        AggregateTable table = new AggregateTable();
        Aggregates.register(table);
        SetAggregates.register(table);
        ListAggregates.register(table);
        EventAggregates.register(table);
        return Map.copyOf(table.entries);
    }

    /** {@code names} are synonyms, separated by spaces. */
    void add(String names, Entry entry) {
        Arrays.stream(names.split(" ")).forEach(name -> entries.put(name, entry));
    }

    void add(String names, int leastArguments, int mostArguments, Expansion expansion) {
        add(names, new Entry(leastArguments, mostArguments, expansion, null));
    }

    void unary(String names, BiFunction<Aggregates, RexNode, RexNode> expansion) {
        add(names, 1, 1, (aggregates, all) -> expansion.apply(aggregates, all.get(0)));
    }
}
