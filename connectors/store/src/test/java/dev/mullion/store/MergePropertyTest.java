package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Stores.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableProperties;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever happens to a table, each of its indexes holds what a list of its rows says. */
class MergePropertyTest {
    /** Rows are k1, k2, then these. In an AGGREGATE table each has the word of its name. */
    private static final List<AggregateWord> WORDS =
            List.of(
                    AggregateWord.SUM,
                    AggregateWord.MIN,
                    AggregateWord.MAX,
                    AggregateWord.REPLACE,
                    AggregateWord.REPLACE_IF_NOT_NULL);

    private static final int KEYS = 2;
    private static final int SEQUENCE = 3;
    private static final int SIGN = KEYS + 5;

    @TempDir Path directory;

    private final Random random = new Random(0);

    /** Every row that was loaded and not deleted, the oldest first. */
    private final List<List<Object>> log = new ArrayList<>();

    private TableModel model = TableModel.DUPLICATE;
    private boolean sequenced;
    private int keyRange;

    static IntStream seeds() {
        return IntStream.range(0, 18);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void indexesHoldWhatTheModelSays(int seed) throws IOException {
        random.setSeed(seed * 0x9E3779B97F4A7C15L);
        model =
                List.of(TableModel.DUPLICATE, TableModel.AGGREGATE, TableModel.UNIQUE)
                        .get(seed % 3);
        sequenced = model == TableModel.UNIQUE && seed % 2 == 1;
        boolean large = seed < 3;
        keyRange = large ? 9000 : 1 + random.nextInt(40);
        Stores store = new Stores(directory, definition(large));
        load(store, large ? 40_000 : 50);
        for (int step = 0; step < (large ? 5 : 12); step++) {
            switch (random.nextInt(5)) {
                case 0 -> compactSome(store);
                case 1 -> delete(store);
                default ->
                        load(
                                store,
                                1 + random.nextInt(large && random.nextBoolean() ? 30_000 : 100));
            }
            if (step == 1) {
                addIndexWhileLoading(store);
            }
            check(store, step >= 1);
        }
        store.compact();
        check(store, true);
    }

    private TableDefinition.Builder definition(boolean large) {
        List<ColumnDefinition> columns =
                new ArrayList<>(
                        List.of(
                                column("k1", SqlType.INT, null),
                                column("k2", SqlType.varchar(200), null)));
        for (AggregateWord word : WORDS) {
            columns.add(
                    column(
                            word.name(),
                            word == AggregateWord.MAX ? SqlType.STRING : SqlType.INT,
                            model == TableModel.AGGREGATE ? word : null));
        }
        List<Distribution> distributions =
                List.of(
                        Distribution.random(3),
                        Distribution.hash(List.of("k1"), 2),
                        Distribution.hash(List.of("k2"), 3));
        return TableDefinition.builder(columns)
                .key(model, List.of("k1", "k2"))
                .partitioning(
                        !large && random.nextBoolean()
                                ? Partitioning.autoList(List.of("k2"))
                                : Partitioning.NONE)
                .distribution(
                        large
                                ? Distribution.hash(List.of("k1"), 1)
                                : distributions.get(random.nextInt(3)))
                .properties(sequenced ? Map.of(TableProperties.SEQUENCE_COLUMN, "MIN") : Map.of());
    }

    private Load begin(Stores store) {
        List<String> columns =
                store.table.snapshot().definition().storedColumns().stream()
                        .map(ColumnDefinition::name)
                        .toList();
        return Load.into(store.warehouse, T, STRICT.withColumns(columns));
    }

    private void load(Stores store, int count) throws IOException {
        finish(store, begin(store), count);
    }

    /** Two workers, whose memory may be too small for their rows, report in reverse. */
    private void finish(Stores store, Load load, int count) throws IOException {
        int lowest = random.nextBoolean() ? 0 : random.nextInt(3) * keyRange;
        List<List<Object>> rows = Stream.generate(() -> randomRow(lowest)).limit(count).toList();
        long memory = random.nextBoolean() ? 1 << 26 : 30L * count;
        int step = 1 + count / 10;
        int split = random.nextInt(count + 1);
        LoadPart second = Stores.write(load, 1, memory, step, rows.subList(split, count));
        LoadPart first = Stores.write(load, 0, memory, step, rows.subList(0, split));
        LoadCommit.commit(store.warehouse, load.plan(), 1, List.of(second, first));
        assertThat(load.result().rows()).isEqualTo(count);
        log.addAll(rows);
    }

    private List<Object> randomRow(int lowest) {
        List<Object> row = new ArrayList<>();
        row.add(
                lowest == 0 && random.nextInt(20) == 0
                        ? null
                        : lowest + random.nextInt(keyRange) - 3);
        row.add(
                Arrays.asList(null, "", "a", "é".repeat(100))
                        .get(random.nextInt(lowest == 0 ? 4 : 3)));
        WORDS.forEach(word -> row.add(random.nextInt(4) == 0 ? null : random.nextInt(10)));
        if (model == TableModel.UNIQUE) {
            row.add(random.nextInt(5) == 0 ? 1 : 0);
        }
        return row;
    }

    private void compactSome(Stores store) throws IOException {
        for (List<DataFile> files : store.buckets()) {
            int from = random.nextInt(files.size());
            store.compact(
                    files.subList(from, from + 1 + random.nextInt(files.size() - from)), from == 0);
        }
    }

    /** A load lands between the read and the commit, and keeps its rows. */
    private void delete(Stores store) throws IOException {
        if (model != TableModel.UNIQUE) {
            String digit = random.nextInt(10) + "";
            Deletion deletion =
                    store.beginDelete(row -> row.substring(0, row.indexOf('|')).endsWith(digit));
            log.removeIf(row -> String.valueOf(row.get(0)).endsWith(digit));
            load(store, 20);
            deletion.run();
        }
    }

    private void addIndexWhileLoading(Stores store) throws IOException {
        Load earlier = begin(store);
        IndexDefinition index =
                model == TableModel.UNIQUE ? store.rollup("r", "k2", "k1", "SUM") : summary(store);
        try (Rebuild build = store.beginIndex(index)) {
            load(store, 30);
            finish(store, earlier, 30);
            compactSome(store);
            if (random.nextBoolean()) {
                delete(store);
            }
            build.run();
        }
    }

    private static IndexDefinition summary(Stores store) {
        TableDefinition table = store.table.snapshot().definition();
        List<IndexColumn> columns =
                new ArrayList<>(List.of(IndexColumn.of("k2", table.storedColumn("k2"), null)));
        WORDS.subList(0, 3)
                .forEach(
                        word ->
                                columns.add(
                                        IndexColumn.of(
                                                word.name(),
                                                table.storedColumn(word.name()),
                                                word)));
        return IndexDefinition.view(
                table, "r", columns, 1, true, null, List.of(), "", ZoneOffset.UTC);
    }

    private void check(Stores store, boolean indexed) {
        List<List<Object>> expected =
                switch (model) {
                    case DUPLICATE -> log;
                    case AGGREGATE ->
                            merged(log, row -> row.subList(0, KEYS), MergePropertyTest::aggregate);
                    case UNIQUE ->
                            merged(log, row -> row.subList(0, KEYS), this::winner).stream()
                                    .filter(row -> row.get(SIGN).equals(0))
                                    .toList();
                };
        assertThat(store.rows()).isEqualTo(texts(expected, 0, 1, 2, 3, 4, 5, 6));
        if (indexed) {
            assertThat(store.rows("r"))
                    .isEqualTo(
                            model == TableModel.UNIQUE
                                    ? texts(expected, 1, 0, 2)
                                    : texts(
                                            merged(
                                                    log,
                                                    row -> row.subList(1, KEYS),
                                                    MergePropertyTest::aggregate),
                                            1,
                                            2,
                                            3,
                                            4));
        }
        int key = random.nextInt(keyRange);
        Filter filter =
                new Filter.And(
                        List.of(
                                new Filter.Comparison(0, Filter.Operator.EQUAL, (long) key),
                                new Filter.Comparison(5, Filter.Operator.AT_LEAST, 8L)));
        Predicate<String> matches =
                row -> row.startsWith(key + "|") && row.matches(".*\\|[89]\\|\\w+");
        assertThat(store.inOrder(Reading.BASE, filter).stream().filter(matches).sorted().toList())
                .isEqualTo(store.rows().stream().filter(matches).toList());
    }

    private List<Object> winner(List<Object> older, List<Object> newer) {
        return sequenced && rank(newer.get(SEQUENCE)) < rank(older.get(SEQUENCE)) ? older : newer;
    }

    private static int rank(@Nullable Object sequence) {
        return sequence == null ? -1 : (Integer) sequence;
    }

    private static List<Object> aggregate(List<Object> older, List<Object> newer) {
        List<Object> row = new ArrayList<>(newer);
        for (int at = KEYS; at < row.size(); at++) {
            AggregateWord word = WORDS.get(at - KEYS);
            if (older.get(at) instanceof Integer old && word != AggregateWord.REPLACE) {
                row.set(
                        at,
                        newer.get(at) instanceof Integer value ? combine(word, old, value) : old);
            }
        }
        return row;
    }

    private static int combine(AggregateWord word, int older, int newer) {
        return switch (word) {
            case SUM -> older + newer;
            case MIN -> Math.min(older, newer);
            case MAX -> Math.max(older, newer);
            default -> newer;
        };
    }

    private static List<List<Object>> merged(
            List<List<Object>> rows,
            UnaryOperator<List<Object>> key,
            BiFunction<List<Object>, List<Object>, List<Object>> merge) {
        Map<List<Object>, List<Object>> byKey = new HashMap<>();
        rows.forEach(row -> byKey.merge(key.apply(row), row, merge));
        return List.copyOf(byKey.values());
    }

    private static List<String> texts(List<List<Object>> rows, int... columns) {
        return rows.stream()
                .map(
                        row ->
                                Arrays.stream(columns)
                                        .mapToObj(at -> String.valueOf(row.get(at)))
                                        .collect(Collectors.joining("|")))
                .sorted()
                .toList();
    }
}
