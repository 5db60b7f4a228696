package dev.mullion.cli.index;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Queries of a {@link RandomTable} that its indexes can answer, or very nearly can. */
record RandomQueries(RandomTable table, Random random) {
    static final List<String> DIMENSION =
            List.of(
                    "CREATE TABLE d (id INT, name VARCHAR(8), weight INT)",
                    "INSERT INTO d VALUES (0, 'p', 1), (1, 'p', 2), (1, 'q', 3), (3, NULL, 4), (7, 'r', 5), (NULL, 'r', 6)");

    private static final List<String> MEASURES =
            List.of(
                    "count(*)",
                    "sum(a)",
                    "avg(a)",
                    "avg(b)",
                    "avg(c)",
                    "min(a)",
                    "max(b)",
                    "count(b)",
                    "count(k2)",
                    "sum(k1)",
                    "max(k1)",
                    "min(k2)",
                    "count(DISTINCT k1)",
                    "sum(DISTINCT k1)",
                    "count(DISTINCT v)",
                    "count(DISTINCT b)",
                    "sum(DISTINCT a)",
                    "sum(c)",
                    "sum(CASE WHEN k1 > 1 THEN a ELSE 0 END)",
                    "sum(CASE WHEN k2 = 'x' THEN 1 ELSE 0 END)",
                    "sum(CASE WHEN k4 = 0 THEN a ELSE 5 END)",
                    "count(DISTINCT CASE WHEN k1 = 1 THEN v END)",
                    "sum(a) FILTER (WHERE k1 < 2)",
                    "sum(coalesce(a, 1))");

    /** With so few values an HLL is exact. */
    static String forDuckDb(String query) {
        // As in MySQL, a ROLLUP of no rows has no total.
        return query.replaceAll("GROUP BY ROLLUP .*", "$0 HAVING count(*) > 0")
                .replace(
                        "bitmap_union_count(u)",
                        "coalesce(len(list_distinct(flatten(list(u)))), 0)")
                .replace("ndv(", "count(DISTINCT ");
    }

    String next() {
        List<String> available =
                table.groupings.isEmpty() || random.nextInt(6) == 0
                        ? table.keys
                        : table.groupings.get(
                                Math.max(0, table.groupings.size() - 1 - random.nextInt(3)));
        List<String> keys = table.some(available, random.nextInt(3));
        String key = table.pick(available);
        String where = where(available);
        String measure = measure();
        String measures = measure + (random.nextBoolean() ? "" : ", " + measure());
        String joinKey = available.contains("k4") && !available.contains("k1") ? "k4" : "k1";
        String join =
                table.pick(
                                List.of(
                                        "t JOIN d",
                                        "t LEFT JOIN d",
                                        "d LEFT JOIN t",
                                        "t FULL JOIN d",
                                        "d JOIN t"))
                        + " ON "
                        + joinKey
                        + " = id"
                        + (random.nextInt(4) == 0 ? " AND " + table.condition(false) : "");
        return switch (random.nextInt(15)) {
            case 0 ->
                    "SELECT %s, %s FROM t%s"
                            .formatted(
                                    key, table.pick(List.of("a", "c", "a * b", "s", "k1")), where);
            case 1 -> "SELECT DISTINCT %s FROM t%s".formatted(key, where);
            case 2, 3 ->
                    "SELECT name, %s%s FROM %s%s GROUP BY name"
                            .formatted(
                                    measures,
                                    table.pick(
                                            List.of(
                                                    "",
                                                    "",
                                                    ", max(weight)",
                                                    ", sum(weight)",
                                                    ", count(*)")),
                                    join,
                                    where);
            case 4 ->
                    "SELECT g, rank() OVER (ORDER BY m NULLS FIRST) FROM (SELECT %s AS g, %s AS m, count(*) AS unread FROM t%s GROUP BY 1) x"
                            .formatted(key, measure.replace("avg", "sum"), where);
            case 5 ->
                    "SELECT name, m FROM d LEFT JOIN (SELECT %s AS g, %s AS m FROM t%s GROUP BY 1) x ON g = id AND g > 0"
                            .formatted(joinKey, measure, where);
            case 6 ->
                    "SELECT %1$s, grouping(%1$s), %2$s FROM t%3$s GROUP BY ROLLUP (%1$s)"
                            .formatted(available.get(0), measures, where);
            case 7 ->
                    "SELECT * FROM d WHERE %s EXISTS (SELECT 1 FROM t%s %s = id)"
                            .formatted(
                                    table.pick(List.of("", "NOT")),
                                    where.isEmpty() ? " WHERE" : where + " AND",
                                    joinKey);
            case 8 ->
                    "SELECT %s FROM t%s %s IN (SELECT id FROM d)"
                            .formatted(
                                    measures, where.isEmpty() ? " WHERE" : where + " AND", joinKey);
            case 9 ->
                    "SELECT %1$s, %2$s FROM (SELECT * FROM t%3$s UNION ALL SELECT * FROM t%4$s) x GROUP BY %1$s"
                            .formatted(key, measures, where, where(available));
            default ->
                    keys.isEmpty()
                            ? "SELECT " + measures + " FROM t" + where
                            : "SELECT %1$s, %2$s FROM t%3$s GROUP BY %1$s"
                                    .formatted(String.join(", ", keys), measures, where);
        };
    }

    private String measure() {
        List<String> stored = table.measures;
        if (stored.isEmpty() || random.nextInt(4) == 0) {
            return table.hasBitmap() && random.nextInt(3) == 0
                    ? "bitmap_union_count(u)"
                    : table.pick(MEASURES);
        }
        return stored.get(Math.max(0, stored.size() - 1 - random.nextInt(8)));
    }

    private String where(List<String> available) {
        List<String> conditions = new ArrayList<>();
        if (!table.conditions.isEmpty() && random.nextBoolean()) {
            conditions.add(table.pick(table.conditions));
        }
        String other = table.condition(true);
        if (random.nextInt(available.stream().anyMatch(other::contains) ? 2 : 8) == 0) {
            conditions.add(other);
        }
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }
}
