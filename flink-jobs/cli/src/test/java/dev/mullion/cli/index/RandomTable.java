package dev.mullion.cli.index;

import static java.util.stream.Collectors.joining;

import dev.mullion.store.definition.TableModel;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A random table {@code t} with random indexes and changes. DuckDB's twin holds the merged rows,
 * and a list where we hold a bitmap.
 */
final class RandomTable {
    /** The same statement for both engines. DuckDB may need several, or none. */
    record Change(String ours, List<String> twin) {}

    static final List<String> KEYS = List.of("k1", "k2", "k3", "k4");
    static final List<String> KEY_EXPRESSIONS =
            List.of("k1 % 3", "year(k3)", "upper(k2)", "abs(k4)");
    private static final Map<String, String> TYPES =
            Map.of(
                    "k1",
                    "INT",
                    "k2",
                    "VARCHAR(8)",
                    "k3",
                    "DATE",
                    "k4",
                    "BIGINT",
                    "a",
                    "BIGINT",
                    "b",
                    "INT",
                    "c",
                    "DECIMAL(9,2)",
                    "s",
                    "VARCHAR(8)",
                    "v",
                    "INT");

    final TableModel model;
    final List<String> keys;

    /** For an AGGREGATE table, with their aggregation words. */
    final Map<String, String> values = new TreeMap<>();

    /** What the indexes were made of, so that queries can ask for it. */
    final List<List<String>> groupings = new ArrayList<>();

    final List<String> measures = new ArrayList<>();
    final List<String> conditions = new ArrayList<>();

    private final Random random;
    private final boolean sequenced;
    private final boolean negatives;
    private final List<String> indexes = new ArrayList<>();
    private int indexesMade;

    RandomTable(Random random, TableModel model) {
        this.random = random;
        this.model = model;
        keys = some(KEYS, KEYS.size());
        sequenced = model == TableModel.UNIQUE && random.nextBoolean();
        negatives = random.nextBoolean();
        values.put("a", "SUM");
        values.put("b", pick(List.of("MIN", "MAX", "SUM")));
        values.put("c", pick(List.of("SUM", "MAX")));
        values.put("s", pick(List.of("MIN", "REPLACE", "REPLACE_IF_NOT_NULL")));
        values.put("v", pick(List.of("MAX", "REPLACE", "REPLACE_IF_NOT_NULL")));
    }

    boolean hasBitmap() {
        return model == TableModel.AGGREGATE;
    }

    Change create() {
        String columns =
                Stream.concat(keys.stream(), values.keySet().stream())
                        .map(
                                name ->
                                        name
                                                + " "
                                                + TYPES.get(name)
                                                + (hasBitmap()
                                                        ? " " + values.getOrDefault(name, "")
                                                        : ""))
                        .collect(joining(", "));
        String partitions =
                random.nextBoolean()
                        ? ""
                        : "PARTITION BY RANGE(k1) (PARTITION low VALUES LESS THAN (2), PARTITION high VALUES LESS THAN MAXVALUE)";
        String twin =
                Stream.concat(keys.stream(), values.keySet().stream())
                        .map(
                                name ->
                                        name
                                                + " "
                                                + (values.getOrDefault(name, "").equals("SUM")
                                                                && name.equals("c")
                                                        ? "DECIMAL(38,2)"
                                                        : TYPES.get(name)))
                        .collect(joining(", "));
        return new Change(
                "CREATE TABLE t (%s%s) %s KEY(%s) %s DISTRIBUTED BY HASH(%s) BUCKETS %d %s"
                        .formatted(
                                columns,
                                hasBitmap() ? ", u BITMAP BITMAP_UNION" : "",
                                model,
                                String.join(", ", keys),
                                partitions,
                                String.join(", ", some(keys, 1 + random.nextInt(2))),
                                1 + random.nextInt(4),
                                sequenced
                                        ? "PROPERTIES ('function_column.sequence_col' = 'v')"
                                        : ""),
                List.of("CREATE TABLE t (" + twin + (hasBitmap() ? ", u BIGINT[]" : "") + ")"));
    }

    Change insert() {
        List<String> ours = new ArrayList<>();
        List<String> twin = new ArrayList<>();
        for (int row = 1 + random.nextInt(60); row > 0; row--) {
            String cells =
                    Stream.concat(keys.stream(), values.keySet().stream())
                            .map(this::cell)
                            .collect(joining(", "));
            int user = random.nextInt(40);
            ours.add("(" + cells + (hasBitmap() ? ", to_bitmap(" + user + "))" : ")"));
            twin.add("(" + cells + (hasBitmap() ? ", [" + user + "])" : ")"));
        }
        List<String> statements =
                new ArrayList<>(List.of("INSERT INTO t VALUES " + String.join(", ", twin)));
        if (model != TableModel.DUPLICATE) {
            statements.add(
                    "CREATE OR REPLACE TABLE t AS SELECT %1$s, %2$s FROM t GROUP BY %1$s"
                            .formatted(String.join(", ", keys), mergedValues()));
        }
        return new Change("INSERT INTO t VALUES " + String.join(", ", ours), statements);
    }

    /**
     * A key that was deleted with a sequence value still holds off older rows, which DuckDB's would
     * not.
     */
    Change remove() {
        String where = " WHERE " + condition(true) + " AND " + condition(false);
        String sql =
                model == TableModel.UNIQUE && (sequenced || random.nextBoolean())
                        ? "UPDATE t SET a = b + 1, s = k2" + where
                        : "DELETE FROM t" + where;
        return new Change(sql, List.of(sql));
    }

    Change changeIndexes() {
        if (indexes.size() > 3) {
            return new Change(
                    "ALTER TABLE t DROP ROLLUP " + indexes.remove(random.nextInt(indexes.size())),
                    List.of());
        }
        String name = "i" + ++indexesMade;
        indexes.add(name);
        boolean rollup = random.nextInt(model == TableModel.DUPLICATE ? 5 : 2) == 0;
        return new Change(
                rollup
                        ? "ALTER TABLE t ADD ROLLUP " + name + " (" + rollupColumns() + ")"
                        : "CREATE MATERIALIZED VIEW " + name + " AS " + view(),
                List.of());
    }

    /**
     * @param anyColumn false for one that reads only keys
     */
    String condition(boolean anyColumn) {
        List<String> onKeys =
                List.of(
                        "k1 > " + random.nextInt(3),
                        "k1 = " + random.nextInt(4),
                        "k1 <> 2",
                        "k2 = 'x'",
                        "k2 IN ('x', 'Y')",
                        "k2 IS NOT NULL",
                        "k2 IS NULL",
                        "k3 >= DATE '2031-01-0" + (1 + random.nextInt(2)) + "'",
                        "k4 BETWEEN 0 AND 1",
                        "(k4 < 1 OR k1 = 3)",
                        "year(k3) = 2031");
        return anyColumn && random.nextInt(4) == 0
                ? pick(List.of("a > 10", "b < 7", "s = 'x'", "v IS NULL"))
                : pick(onKeys);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> List<T> some(List<T> choices, int count) {
        List<T> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return new ArrayList<>(shuffled.subList(0, Math.min(count, shuffled.size())));
    }

    private String rollupColumns() {
        List<String> grouping = some(keys, model == TableModel.UNIQUE ? 4 : 1 + random.nextInt(4));
        List<String> kept = some(List.copyOf(values.keySet()), 2 + random.nextInt(3));
        if (hasBitmap()) {
            kept.removeIf(name -> grouping.size() < 4 && values.get(name).startsWith("REPLACE"));
            kept.stream()
                    .filter(name -> !values.get(name).startsWith("REPLACE"))
                    .forEach(
                            name ->
                                    measures.add(
                                            values.get(name).toLowerCase(Locale.ROOT)
                                                    + "("
                                                    + name
                                                    + ")"));
            kept.add("u");
        } else {
            kept.forEach(name -> measures.add("max(" + name + ")"));
        }
        groupings.add(grouping);
        return String.join(", ", grouping) + ", " + String.join(", ", kept);
    }

    private String view() {
        String where = "";
        if (random.nextInt(3) == 0) {
            conditions.add(condition(model == TableModel.DUPLICATE));
            where = " WHERE " + conditions.get(conditions.size() - 1);
        }
        if (model == TableModel.UNIQUE
                || (model == TableModel.DUPLICATE && random.nextInt(6) == 0)) {
            groupings.add(keys);
            measures.addAll(List.of("sum(a * b)", "min(c)"));
            return "SELECT " + String.join(", ", some(keys, 4)) + ", a * b, c FROM t" + where;
        }
        List<String> grouping = some(keys, 1 + random.nextInt(3));
        if (random.nextInt(3) == 0) {
            grouping.add(pick(KEY_EXPRESSIONS));
        }
        List<String> stored = some(storable(), 3 + random.nextInt(5));
        groupings.add(grouping);
        measures.addAll(stored);
        return "SELECT %1$s, %2$s FROM t%3$s GROUP BY %1$s"
                .formatted(
                        String.join(", ", grouping),
                        String.join(", ", stored)
                                .replace("count(DISTINCT v)", "bitmap_union(to_bitmap(v))"),
                        where);
    }

    private List<String> storable() {
        if (model == TableModel.DUPLICATE) {
            return List.of(
                    "sum(a)",
                    "count(a)",
                    "count(*)",
                    "sum(b)",
                    "count(b)",
                    "avg(c)",
                    "min(s)",
                    "max(c)",
                    "min(k3)",
                    "sum(a * b)",
                    "count(DISTINCT v)",
                    "count(DISTINCT k4)",
                    "ndv(s)");
        }
        List<String> own =
                new ArrayList<>(
                        List.of(
                                "bitmap_union_count(u)",
                                "max(k3)",
                                "count(DISTINCT k4)",
                                "ndv(k2)"));
        values.forEach(
                (name, word) -> {
                    if (!word.startsWith("REPLACE")) {
                        own.add(word.toLowerCase(Locale.ROOT) + "(" + name + ")");
                    }
                });
        return own;
    }

    private String mergedValues() {
        String lastFirst = " ORDER BY " + (sequenced ? "v DESC NULLS LAST, " : "") + "rowid DESC)";
        return values.entrySet().stream()
                        .map(
                                value -> {
                                    String name = value.getKey();
                                    String merged =
                                            switch (hasBitmap() ? value.getValue() : "REPLACE") {
                                                case "REPLACE" -> "first(" + name + lastFirst;
                                                case "REPLACE_IF_NOT_NULL" ->
                                                        "any_value(" + name + lastFirst;
                                                default -> value.getValue() + "(" + name + ")";
                                            };
                                    return merged + " AS " + name;
                                })
                        .collect(joining(", "))
                + (hasBitmap() ? ", list_distinct(flatten(list(u))) AS u" : "");
    }

    private String cell(String column) {
        if (random.nextInt(8) == 0) {
            return "NULL";
        }
        return switch (column) {
            case "k1" -> String.valueOf(random.nextInt(4));
            case "k4" -> String.valueOf(random.nextInt(2) - (negatives ? 1 : 0));
            case "k2", "s" -> pick(List.of("'x'", "'Y'", "'y'", "''"));
            case "k3" -> pick(List.of("'2030-12-31'", "'2031-01-01'", "'2031-01-02'"));
            case "c" -> BigDecimal.valueOf(random.nextInt(2000) - 500, 2).toString();
            default -> String.valueOf(random.nextInt(20) - (negatives ? 3 : 0));
        };
    }
}
