package dev.mullion.cli.group;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table and grouping queries that Mullion and DuckDB read alike. A result's keys come first. */
final class RandomGroups {
    static final String COLUMNS =
            "(id INT NOT NULL, k INT, few TINYINT, big BIGINT, s VARCHAR(20), u VARCHAR(40), x DOUBLE,"
                    + " m DECIMAL(10,2), wide DECIMAL(30,4), d DATE, ts DATETIME)";

    private static final List<String> KEYS =
            List.of(
                    "id",
                    "k",
                    "k",
                    "few",
                    "few",
                    "big",
                    "s",
                    "s",
                    "u",
                    "x",
                    "m",
                    "wide",
                    "d",
                    "ts",
                    "k % 7",
                    "upper(s)",
                    "k > 0");

    private final Random random;

    RandomGroups(long seed) {
        random = new Random(seed);
    }

    String values(int rows) {
        return IntStream.range(0, rows).mapToObj(this::row).collect(joining(", "));
    }

    String query() {
        String rows =
                pick(
                        "t",
                        "t",
                        "t",
                        "(SELECT * FROM t WHERE few < 2 UNION ALL SELECT * FROM t WHERE k > 9) two");
        String from =
                " FROM "
                        + rows
                        + (random.nextBoolean()
                                ? ""
                                : " WHERE " + many(3, this::condition, " AND "));
        List<String> shuffled = new ArrayList<>(KEYS);
        Collections.shuffle(shuffled, random);
        List<String> keys = shuffled.stream().distinct().limit(1 + random.nextInt(3)).toList();
        String by = String.join(", ", keys);
        String calls = many(5, this::call, ", ");
        return switch (random.nextInt(9)) {
            case 0 -> "SELECT " + calls + from;
            case 1 -> "SELECT DISTINCT " + by + from;
            case 2 ->
                    "SELECT %1$s%2$s UNION SELECT %1$s FROM t WHERE %3$s"
                            .formatted(by, from, condition());
            case 3 -> groupingSets(keys, calls);
            case 4 ->
                    "SELECT n, count(*) FROM (SELECT count(DISTINCT big) n%s GROUP BY %s) g GROUP BY n"
                            .formatted(from, by);
            case 5 ->
                    "SELECT k, %1$s, %2$s%3$s GROUP BY k, %1$s HAVING count(u) > 0"
                            .formatted(pick("few", "s", "d"), calls, from);
            default -> "SELECT " + by + ", " + calls + from + " GROUP BY " + by;
        };
    }

    private String groupingSets(List<String> anyKeys, String calls) {
        String first = anyKeys.size() > 1 ? "k" : "u";
        String sets =
                pick("ROLLUP (%1$s, few)", "CUBE (%1$s, few)", "GROUPING SETS ((%1$s), (few), ())");
        return "SELECT %1$s, few, grouping(%1$s), grouping(few), ".formatted(first)
                + calls
                + " FROM t GROUP BY "
                + sets.formatted(first);
    }

    private String call() {
        String distinct = random.nextInt(3) == 0 ? "DISTINCT " : "";
        String call =
                switch (random.nextInt(6)) {
                    case 0 -> "count(*)";
                    case 1, 2 -> "count(" + distinct + pick(KEYS.toArray(String[]::new)) + ")";
                    case 3 ->
                            pick("sum(", "avg(")
                                    + distinct
                                    + pick("k", "few", "x", "m", "wide", "k * 2 + few")
                                    + ")";
                    case 4 ->
                            pick("min(", "max(")
                                    + distinct
                                    + pick("big", "s", "u", "x", "wide", "d", "ts", "lower(u)")
                                    + ")";
                    default -> pick("var_pop(", "median(", "bit_xor(") + "k)";
                };
        return random.nextInt(4) == 0 ? call + " FILTER (WHERE " + condition() + ")" : call;
    }

    private String condition() {
        String operator = pick(" < ", " <= ", " > ", " >= ", " <> ", " <> ", " = ");
        return switch (random.nextInt(11)) {
            case 0 -> "k" + operator + pick("0", "-20", "17.5", "3000000000");
            case 1 -> pick("1.25", "1.255", "-3") + operator + "m";
            case 2 -> "d" + operator + date();
            case 3 -> "ts" + operator + time();
            case 4 -> "few" + pick(" IN ", " NOT IN ") + "(0, 2, 3)";
            case 5 ->
                    "(k BETWEEN -5 AND 40 OR k < -100 OR "
                            + pick("k IS NULL", "few = 1", "k = 77")
                            + ")";
            case 6 -> pick("s LIKE 's1%'", "s IS NULL", "s <> 's2'", "coalesce(s, 's1') < 's3'");
            case 7 -> pick("big", "u", "x") + " IS NOT NULL";
            case 8 -> "big" + operator + pick("0", "9223372036854775807", "-9223372036854775807");
            case 9 -> "x + few" + operator + "2";
            default -> "u LIKE '%7'";
        };
    }

    private String row(int id) {
        Stream<Object> values =
                Stream.of(
                        random.nextInt(400) - 200,
                        random.nextInt(5),
                        random.nextInt(50) == 0
                                ? Long.MAX_VALUE
                                : random.nextLong() >> random.nextInt(64),
                        "'s" + random.nextInt(30) + "'",
                        "'a rather long text " + random.nextInt(3000) + "'",
                        pick("-0e0", "0e0", random.nextInt(99) / 4.0 + "e0"),
                        BigDecimal.valueOf(random.nextInt(1000) - 500, 2),
                        BigDecimal.valueOf(random.nextInt(500) * 1_000_001L, 4),
                        date(),
                        time());
        return values.map(value -> random.nextInt(10) == 0 ? "NULL" : value.toString())
                .collect(joining(", ", "(" + id + ", ", ")"));
    }

    private String date() {
        return "DATE '" + pick("1969", "2024") + "-12-1" + random.nextInt(10) + "'";
    }

    private String time() {
        return "TIMESTAMP '" + pick("1969", "2024") + "-12-31 23:59:5" + random.nextInt(10) + "'";
    }

    private String many(int most, Supplier<String> part, String separator) {
        return Stream.generate(part).limit(1 + random.nextInt(most)).collect(joining(separator));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
