package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.cli.slt.Changes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CollectionUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random windows over rows that come out of order give the batch answer, although the job is
 * stopped half way and restored with another number of workers.
 */
class StreamWindowPropertyTest {
    private static final long SEED = Long.getLong("windows.seed", 20);
    private static final int ROUNDS = Integer.getInteger("windows.rounds", 1);
    private static final int ROWS = 900;
    private static final int TIME = 9;
    private static final String TABLE =
            "(id INT NOT NULL, g STRING, p INT, k INT, b BIGINT, d DECIMAL(8,2), w DECIMAL(30,3), f DOUBLE, dt DATE,"
                    + " ts TIMESTAMP(0), s STRING, WATERMARK FOR ts AS SOURCE_WATERMARK()) WITH (";

    enum Kind {
        BY_TIME,
        BY_TIME_WITH_DORIS_AGGREGATES,
        ANY_ORDER,
        UPDATING_INPUT,
        TOP_ROWS
    }

    @TempDir static Path warehouse;
    private static List<Row> rows;

    @BeforeAll
    static void load() {
        try (Session session = Session.open(warehouse)) {
            session.execute("CREATE TABLE t " + RandomWindows.COLUMNS);
            session.execute("INSERT INTO t VALUES " + new RandomWindows(SEED).values(ROWS));
            session.execute("DELETE FROM t WHERE ts IS NULL");
        }
        rows = batch("SELECT * FROM t ORDER BY ts, id");
    }

    static Stream<Arguments> cases() {
        List<Arguments> cases = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (String backend : List.of("hashmap", "rocksdb")) {
                for (Kind kind : Kind.values()) {
                    cases.add(Arguments.of(kind, backend, SEED * 1000 + cases.size()));
                }
            }
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0} on {1}, seed {2}")
    @MethodSource("cases")
    void foldsToTheBatchAnswer(Kind kind, String backend, long seed, @TempDir Path savepoints)
            throws Exception {
        Random random = new Random(seed);
        String query = query(kind, random);
        boolean updating =
                kind == Kind.UPDATING_INPUT || (kind == Kind.TOP_ROWS && random.nextBoolean());
        String table = TABLE + (updating ? "'updating' = 'true', " : "");
        List<Object> events = events(random, updating);
        Map<String, String> settings = new HashMap<>();
        settings.put("state.backend.type", backend);
        settings.put("parallelism.default", String.valueOf(2 + random.nextInt(2)));
        settings.put("pipeline.object-reuse", String.valueOf(random.nextBoolean()));

        List<Row> changes = new ArrayList<>();
        try (ScriptedJob job = new ScriptedJob(warehouse, table, query, settings)) {
            job.awaitStart(savepoints);
            job.feed(events.subList(0, events.size() / 2));
            settings.put("execution.state-recovery.path", job.stop(savepoints));
            changes.addAll(job.unread());
        }
        settings.put("parallelism.default", random.nextBoolean() ? "1" : "4");
        try (ScriptedJob job = new ScriptedJob(warehouse, table, query, settings)) {
            job.awaitStart(savepoints);
            job.feed(events.subList(events.size() / 2, events.size()));
            changes.addAll(job.end());
        }

        if (kind.name().startsWith("BY_TIME")) {
            assertThat(changes).as(query).allMatch(change -> change.getKind() == RowKind.INSERT);
        }
        assertSame(query, fold(changes), fold(batch(query)));
    }

    private static String query(Kind kind, Random random) {
        RandomWindows byTime = RandomWindows.byTime(random.nextLong());
        RandomWindows any = new RandomWindows(random.nextLong());
        return switch (kind) {
            case BY_TIME ->
                    byTime.query(4, 9)
                            .replace(
                                    " FROM t",
                                    ", trail(b) OVER (PARTITION BY g, p ORDER BY ts, id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 FOLLOWING),"
                                            + " trail(b) OVER (PARTITION BY g, p ORDER BY ts, id ROWS 3 PRECEDING),"
                                            + " rank(k > 0) OVER (PARTITION BY g, p ORDER BY ts, id), dense_rank(k > 0) OVER (PARTITION BY g, p ORDER BY ts, id),"
                                            + " nth_value(k, 3) FROM LAST IGNORE NULLS OVER (PARTITION BY g, p ORDER BY ts, id) FROM t");
            case BY_TIME_WITH_DORIS_AGGREGATES -> {
                List<String> overs =
                        List.of(byTime.over(), byTime.over(), "OVER (PARTITION BY g ORDER BY ts)");
                yield AggregatePropertyTest.calls(
                                random, () -> overs.get(random.nextInt(overs.size())))
                        .get(0)
                        .transform(calls -> "SELECT id, " + calls + " FROM t");
            }
            case ANY_ORDER ->
                    any.query(2, 5)
                            .replace(
                                    " FROM t",
                                    ", lag(k) OVER (PARTITION BY p ORDER BY ts, id) FROM t");
            case UPDATING_INPUT -> (random.nextBoolean() ? any : byTime).query(2, 5);
            case TOP_ROWS -> any.topRowsQuery();
        };
    }

    /** Each watermark is as high as it can be. A row may come wrong at first, and be corrected. */
    private static List<Object> events(Random random, boolean updating) {
        List<Row> shuffled = new ArrayList<>(rows);
        for (int from = 0; from < shuffled.size(); from += 20) {
            Collections.shuffle(
                    shuffled.subList(from, Math.min(from + 40, shuffled.size())), random);
        }
        List<Object> events = new ArrayList<>();
        List<Row> corrections = new ArrayList<>();
        for (int i = 0; i < shuffled.size(); i++) {
            Row row = shuffled.get(i);
            if (updating && random.nextInt(3) == 0) {
                Row wrong = rows.get(random.nextInt(rows.size()));
                events.add(wrong);
                corrections.add(as(RowKind.UPDATE_BEFORE, wrong));
                corrections.add(as(RowKind.UPDATE_AFTER, row));
            } else {
                events.add(row);
            }
            if (random.nextInt(60) == 0) {
                events.addAll(corrections);
                corrections.clear();
            }
            if (random.nextInt(10) == 0) {
                shuffled.subList(i + 1, shuffled.size()).stream()
                        .map(later -> later.<LocalDateTime>getFieldAs(TIME))
                        .min(Comparator.naturalOrder())
                        .ifPresent(time -> events.add(ScriptedJob.watermark(time.minusNanos(1))));
                events.add(Duration.ofMillis(4));
            }
        }
        events.addAll(corrections);
        return events;
    }

    private static Row as(RowKind kind, Row row) {
        Row copy = Row.copy(row);
        copy.setKind(kind);
        return copy;
    }

    private static List<Row> batch(String query) {
        try (Session session = Session.open(warehouse)) {
            session.tableEnvironment()
                    .createTemporarySystemFunction("trail", WindowUdafTest.Retracting.class);
            return CollectionUtil.iteratorToList(
                    session.tableEnvironment().sqlQuery(query).execute().collect());
        }
    }

    /** In the order of the first column, which is the id. */
    private static List<List<@Nullable Object>> fold(List<Row> changes) {
        List<List<@Nullable Object>> cells = new ArrayList<>();
        for (Row change : changes) {
            List<@Nullable Object> row = new ArrayList<>(List.of(change.getKind().shortString()));
            IntStream.range(0, change.getArity())
                    .forEach(column -> row.add(change.getField(column)));
            cells.add(row);
        }
        return Changes.fold(cells).stream()
                .sorted(Comparator.comparing(row -> (Integer) Objects.requireNonNull(row.get(0))))
                .toList();
    }

    private static void assertSame(
            String query, List<List<@Nullable Object>> got, List<List<@Nullable Object>> wanted) {
        assertThat(got.size()).as(query).isEqualTo(wanted.size());
        for (int row = 0; row < wanted.size(); row++) {
            for (int column = 0; column < wanted.get(row).size(); column++) {
                Object value = got.get(row).get(column);
                Object target = wanted.get(row).get(column);
                if (!(value instanceof Double left
                        && target instanceof Double right
                        && Math.abs(left - right) <= 1e-7 * (1 + Math.abs(right)))) {
                    assertThat(value)
                            .as("column %d of id %s in %s", column, wanted.get(row).get(0), query)
                            .isEqualTo(target);
                }
            }
        }
    }
}
