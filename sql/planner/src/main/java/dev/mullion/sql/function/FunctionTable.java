package dev.mullion.sql.function;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.rex.RexNode;

/** The dialect's scalar operators and functions. A name that starts with $ has its own syntax. */
public final class FunctionTable {
    public static final int ANY = Integer.MAX_VALUE;
    public static final FunctionTable ALL = new FunctionTable();

    /** Writes a call in terms of Flink's operators and our kernels. This also decides its type. */
    public interface Expansion {
        RexNode expand(Calls calls, List<RexNode> arguments);
    }

    interface Binary {
        RexNode expand(Calls calls, RexNode left, RexNode right);
    }

    public record Entry(int leastArguments, int mostArguments, Expansion expansion) {}

    private final Map<String, Entry> entries = new HashMap<>();

    private FunctionTable() {
        // A later entry replaces an earlier one: some kernels need more than implicit casts.
        ScalarCalls.register(this);
        Arithmetic.register(this);
        Comparisons.register(this);
        Conditionals.register(this);
        Dates.register(this);
        ArrayCalls.register(this);
    }

    /** {@code names} are synonyms, separated by spaces. */
    void add(String names, int leastArguments, int mostArguments, Expansion expansion) {
        for (String name : names.split(" ", -1)) {
            entries.put(name, new Entry(leastArguments, mostArguments, expansion));
        }
    }

    void unary(String names, BiFunction<Calls, RexNode, RexNode> expansion) {
        add(names, 1, 1, (calls, arguments) -> expansion.apply(calls, arguments.get(0)));
    }

    void binary(String names, Binary expansion) {
        add(
                names,
                2,
                2,
                (calls, arguments) -> expansion.expand(calls, arguments.get(0), arguments.get(1)));
    }

    public Optional<Entry> find(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    public RexNode expand(Calls calls, String name, RexNode... arguments) {
        return find(name).orElseThrow().expansion().expand(calls, List.of(arguments));
    }

    public Set<String> names() {
        return entries.keySet();
    }
}
