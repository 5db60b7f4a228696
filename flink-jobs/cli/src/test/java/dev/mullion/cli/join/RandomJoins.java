package dev.mullion.cli.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows and joins, in a form that {@link #forMullion} and {@link #forDuckDb} complete. */
final class RandomJoins {
    static final String COLUMNS =
            "(k INT, s VARCHAR(20), id INT, v INT, wide BIGINT, d DATE, m DECIMAL(30, 2), f DOUBLE)";

    private static final String HINT = "<hint>";
    private static final int HOT_KEY = 7;
    private static final List<String> KINDS =
            List.of("INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");

    private final Random random;

    RandomJoins(long seed) {
        random = new Random(seed);
    }

    static String forMullion(String query, String hint) {
        return query.replace(HINT, hint);
    }

    static String forDuckDb(String query) {
        return query.replace(HINT, "")
                .replaceAll("LEFT (SEMI|ANTI)", "$1")
                .replace("<=>", "IS NOT DISTINCT FROM");
    }

    /** Keys lie on both sides of zero; one is frequent, and so is NULL. */
    String values(int rows, int keys) {
        return IntStream.range(0, rows)
                .mapToObj(id -> row(id, keys))
                .collect(Collectors.joining(", "));
    }

    /** Joins two or three tables; a, b and few are in one colocation group, p and q in another. */
    String query(boolean onBucketKey) {
        boolean twoColumns = random.nextInt(4) == 0;
        List<String> tables =
                twoColumns
                        ? List.of("p", "q")
                        : onBucketKey ? List.of("a", "b", "few") : List.of("a", "b", "t");
        StringBuilder from = new StringBuilder(input(pick(tables), twoColumns) + " t0");
        List<String> visible = new ArrayList<>(List.of("t0"));
        int inputs = 2 + random.nextInt(2);
        for (int at = 1; at < inputs; at++) {
            String alias = "t" + at;
            String kind = pick(KINDS);
            String keys =
                    onBucketKey || at > 1
                            ? twoColumns ? "s k" : "k"
                            : pick(List.of("k", "k v", "s", "wide", "d m", "f", ""));
            from.append(
                    " %s JOIN %s %s %s ON %s"
                            .formatted(
                                    kind,
                                    HINT,
                                    input(pick(tables), twoColumns),
                                    alias,
                                    condition(pick(visible), alias, keys)));
            if (!kind.contains(" ")) {
                visible.add(alias);
            }
        }
        if (random.nextInt(4) == 0) {
            String grouped = pick(visible);
            return "SELECT %1$s.k, %1$s.s, count(*), max(t0.v) FROM %2$s GROUP BY 1, 2"
                    .formatted(grouped, from);
        }
        return "SELECT %s FROM %s"
                .formatted(
                        visible.stream()
                                .map(
                                        alias ->
                                                "%1$s.id, %1$s.k, %1$s.%2$s"
                                                        .formatted(
                                                                alias,
                                                                pick(
                                                                        List.of(
                                                                                "s", "wide", "d",
                                                                                "m"))))
                                .collect(Collectors.joining(", ")),
                        from);
    }

    /** A join that can be colocated, bucket-shuffled, broadcast and partitioned. */
    String withEveryStrategy() {
        return "SELECT * FROM a %s JOIN %s b ON %s"
                .formatted(
                        pick(List.of("INNER", "LEFT", "LEFT SEMI", "LEFT ANTI")),
                        HINT,
                        condition("a", "b", "k"));
    }

    private String condition(String left, String right, String keys) {
        if (keys.isEmpty()) {
            return "%1$s.id BETWEEN %2$s.id - 1 AND %2$s.id + %2$s.v - 8".formatted(left, right);
        }
        List<String> parts = new ArrayList<>();
        for (String key : keys.split(" ", -1)) {
            parts.add(
                    "(%1$s.%3$s %4$s %2$s.%3$s)"
                            .formatted(left, right, key, random.nextInt(4) == 0 ? "<=>" : "="));
        }
        if (random.nextInt(3) == 0) {
            parts.add(
                    pick(List.of("%s.v < %s.v", "%s.s <> %s.s", "(%s.v > 5 OR %s.id > 90)"))
                            .formatted(left, right));
        }
        return String.join(" AND ", parts);
    }

    private String input(String table, boolean twoColumns) {
        return switch (random.nextInt(8)) {
            case 0 -> "(SELECT * FROM %s WHERE k IN (-3, 0, %d))".formatted(table, HOT_KEY);
            case 1 ->
                    "(SELECT f, m, d, wide, v + 1 AS v, id, s, k FROM %s WHERE v > 3)"
                            .formatted(table);
            case 2 ->
                    "(SELECT k, %s AS s, min(id) AS id, max(v) AS v, min(wide) AS wide, min(d) AS d, max(m) AS m, min(f) AS f FROM %s GROUP BY %s)"
                            .formatted(
                                    twoColumns ? "s" : "max(s)", table, twoColumns ? "k, s" : "k");
            default -> table;
        };
    }

    private String row(int id, int keys) {
        int key = random.nextInt(16) == 0 ? HOT_KEY : random.nextInt(keys) - keys / 2;
        return "(%s, %s, %d, %d, %s, %s, %s, %s)"
                .formatted(
                        orNull(String.valueOf(key)),
                        orNull(
                                pick(List.of("''", "'é%d'", "'a long shared start%d'"))
                                        .formatted(random.nextInt(9))),
                        id,
                        random.nextInt(10),
                        orNull(String.valueOf(Long.MAX_VALUE / 40 * (random.nextInt(81) - 40))),
                        orNull("'2031-01-0" + (1 + random.nextInt(9)) + "'"),
                        orNull(random.nextInt(7) - 3 + "0000000000000000000000.25"),
                        orNull(String.valueOf((random.nextInt(81) - 40) / 4.0)));
    }

    private String orNull(String value) {
        return random.nextInt(20) == 0 ? "NULL" : value;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
