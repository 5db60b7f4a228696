package dev.mullion.sql.window;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.window.Ranking;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The window functions, and the aggregates that we also take over from Flink's parser. */
enum WindowFunction {
    ROW_NUMBER(Family.RANKING, 0, 0, "rownumber"),
    RANK(Family.RANKING, 0, Integer.MAX_VALUE),
    DENSE_RANK(Family.RANKING, 0, Integer.MAX_VALUE, "denserank"),
    PERCENT_RANK(Family.RANKING, 0, 0),
    CUME_DIST(Family.RANKING, 0, 0, "cumedist"),
    NTILE(Family.NTILE, 1, 1),
    LAG(Family.SHIFT, 1, 3),
    LEAD(Family.SHIFT, 1, 3),
    FIRST_VALUE(Family.VALUE, 1, 1),
    LAST_VALUE(Family.VALUE, 1, 1),
    NTH_VALUE(Family.VALUE, 2, 2),
    COUNT(Family.AGGREGATE, 0, Integer.MAX_VALUE, WindowFunction.APPROXIMATE_COUNT),
    SUM(Family.AGGREGATE, 1, 1),
    AVG(Family.AGGREGATE, 1, 1),
    MIN(Family.AGGREGATE, 1, 1),
    MAX(Family.AGGREGATE, 1, 1),
    VAR_POP(Family.AGGREGATE, 1, 1, "variance", "variance_pop"),
    VAR_SAMP(Family.AGGREGATE, 1, 1, "variance_samp"),
    STDDEV_POP(Family.AGGREGATE, 1, 1, "stddev", "std"),
    STDDEV_SAMP(Family.AGGREGATE, 1, 1),
    BIT_AND(Family.AGGREGATE, 1, 1, "group_bit_and"),
    BIT_OR(Family.AGGREGATE, 1, 1, "group_bit_or"),
    BIT_XOR(Family.AGGREGATE, 1, 1, "group_bit_xor");

    enum Family {
        RANKING,
        NTILE,
        SHIFT,
        VALUE,
        AGGREGATE;

        /** Whether the frame matters. As in MySQL, the others accept one and ignore it. */
        boolean usesFrame() {
            return this == VALUE || this == AGGREGATE;
        }
    }

    /**
     * In a statement that Flink parsed, an exact count of distinct values. Flink would count rows.
     */
    static final String APPROXIMATE_COUNT = "approx_count_distinct";

    final Family family;
    final int minArguments;
    final int maxArguments;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> otherNames;

    WindowFunction(Family family, int minArguments, int maxArguments, String... otherNames) {
        this.family = family;
        this.minArguments = minArguments;
        this.maxArguments = maxArguments;
        this.otherNames = List.of(otherNames);
    }

    static Optional<WindowFunction> named(String name) {
        String folded = name.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(function -> function.names().anyMatch(folded::equals))
                .findFirst();
    }

    boolean takes(int arguments) {
        return arguments >= minArguments && arguments <= maxArguments;
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    Stream<String> names() {
        return Stream.concat(Stream.of(sqlName()), otherNames.stream());
    }

    AggregateKind aggregateKind() {
        return AggregateKind.valueOf(name());
    }

    Ranking.Kind rankingKind() {
        return Ranking.Kind.valueOf(name());
    }
}
