package dev.mullion.cli.window;

import dev.mullion.cli.Conditions;
import dev.mullion.cli.DuckDbTwin;
import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doris's aggregates agree with DuckDB's nearest, in GROUP BY and over random windows. */
class AggregatePropertyTest {
    private static final long SEED = Long.getLong("aggregates.seed", 5);
    private static final int QUERIES = Integer.getInteger("aggregates.queries", 4);

    /** Ours, then DuckDB's. A ? stands for DISTINCT, and an @ for FILTER and OVER. */
    private static final List<List<String>> CALLS =
            """
        bitmap_union_count(?to_bitmap(k))@ ; count(DISTINCT if(k >= 0, k, NULL))@
        bitmap_count(bitmap_union(bitmap_hash64(s))@) ; count(DISTINCT s)@
        bitmap_union_int(?b)@ ; count(DISTINCT b)@
        bitmap_to_string(bitmap_agg(k)@) ; coalesce(array_to_string(list_sort(list_distinct(list(if(k >= 0, k, NULL))@)), ','), '')
        intersect_count(to_bitmap(k + 200), p, 0, 2)@ ; coalesce(len(list_intersect(list(if(p = 0, k, NULL))@, list_distinct(list(if(p = 2, k, NULL))@))), 0)
        ndv(?k % 50)@ ; count(DISTINCT k % 50)@
        hll_union_agg(if(p = 1, hll_hash(g), NULL))@ ; count(DISTINCT if(p = 1, g, NULL))@
        multi_distinct_count(w)@ ; count(DISTINCT w)@
        percentile(?d, 0.35)@ ; quantile_cont(?d::DOUBLE, 0.35)@
        median(?f)@ ; median(?f)@
        percentile_approx(?k, 0.9)@ ; quantile_cont(?k::DOUBLE, 0.9)@
        element_at(percentile_array(?k, [0.1, 0.7])@, 2) ; quantile_cont(?k::DOUBLE, 0.7)@
        max_by(?s, id)@ ; arg_max(?s, id)@
        min_by(?w, concat(s, ' ', id))@ ; arg_min(?w, s || ' ' || id)@
        covar(?k, f)@ ; covar_pop(?k, f)@
        covar_samp(?d, f)@ ; covar_samp(?d, f)@
        corr(id, id % 7 + id / 50)@ ; nullif(corr(id, id % 7 + id / 50)@, 'NaN'::DOUBLE)
        avg_weighted(f, p + 1)@ ; sum(f * (p + 1))@ / sum(if(f IS NULL, NULL, p + 1))@
        stddev_samp(?d)@ ; stddev_samp(?d)@
        array_size(collect_set(dt)@) ; count(DISTINCT dt)@
        array_size(collect_list(?ts)@) ; count(?ts)@
        array_size(array_agg(k)@) ; count(*)@
        group_concat(?s ORDER BY s DESC)@ ; array_to_string(nullif(list_reverse_sort(list_filter(list(?s)@, lambda x: x IS NOT NULL)), []), ',')
        element_at(retention(k > 190, p = 1)@, 2) ; if(count(k + p)@ = 0, NULL, bool_or(k + 0 * p > 190)@ AND bool_or(p + 0 * k = 1)@)
        """
                    .lines()
                    .map(line -> List.of(line.split(" ; ", -1)))
                    .toList();

    @TempDir static Path warehouse;
    @AutoClose private static DuckDbTwin twin;

    @BeforeAll
    static void load() throws SQLException {
        twin =
                new DuckDbTwin(
                        warehouse,
                        RandomWindows.COLUMNS,
                        "DISTRIBUTED BY HASH(id) BUCKETS 5",
                        new RandomWindows(SEED).values(700));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void groupsAgree(boolean onBlocks) throws SQLException {
        Random random = new Random(SEED);
        try (Session session = Session.open(warehouse)) {
            session.execute("SET 'mullion.group.blocks' = '" + onBlocks + "'");
            session.execute("SET 'mullion.group.small-on-one-worker' = 'false'");
            for (int i = 0; i < QUERIES; i++) {
                String key = List.of("g", "id % 300", "id < 0", "p, id % 2").get(i % 4);
                compare(session, random, "SELECT min(id), @ FROM t GROUP BY " + key, () -> "");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void windowsAgree(boolean split) throws SQLException {
        Random random = new Random(SEED + (split ? 1 : 0));
        RandomWindows windows = new RandomWindows(random.nextLong());
        try (Session session = Session.open(warehouse)) {
            if (split) {
                Conditions.splitAndSpill(session);
                session.execute("SET 'mullion.window.count-sets' = 'false'");
            }
            for (int i = 0; i < QUERIES; i++) {
                List<String> overs = List.of(windows.over(), windows.over(), windows.over());
                compare(
                        session,
                        random,
                        "SELECT id, @ FROM t",
                        () -> overs.get(random.nextInt(overs.size())));
            }
        }
    }

    private static void compare(Session session, Random random, String query, Supplier<String> over)
            throws SQLException {
        List<String> sides = calls(random, over);
        twin.assertSameRows(
                session, query.replace("@", sides.get(0)), query.replace("@", sides.get(1)));
    }

    /** All the calls as a select list: ours, then DuckDB's. */
    static List<String> calls(Random random, Supplier<String> over) {
        List<StringJoiner> sides = List.of(new StringJoiner(",\n"), new StringJoiner(",\n"));
        for (List<String> call : CALLS) {
            String distinct = random.nextInt(4) == 0 ? "DISTINCT " : "";
            String clauses =
                    (random.nextInt(4) == 0
                                    ? " FILTER (WHERE k > " + random.nextInt(100) + ") "
                                    : " ")
                            + over.get();
            for (int side = 0; side < 2; side++) {
                sides.get(side).add(call.get(side).replace("?", distinct).replace("@", clauses));
            }
        }
        return sides.stream().map(StringJoiner::toString).toList();
    }
}
