package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static dev.mullion.store.TestWarehouse.properties;
import static dev.mullion.store.TestWarehouse.race;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.index.ColumnChanges;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.upkeep.Caretaker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
    }

    /** Each insert comes from a warehouse object of its own, as in a short process. */
    @ParameterizedTest
    @EnumSource(TableModel.class)
    void oneRowInsertsLeaveFewFiles(TableModel model) {
        create(model, 2, "");
        addRollup("r");
        for (int number = 0; number < 100; number++) {
            TestWarehouse.insert(
                    store.anotherProcess(), List.of(row(number % 10, number % 3, number)));
            assertThat(store.snapshot().files()).hasSizeLessThanOrEqualTo(2 * 2 * 3);
        }

        assertThat(store.onDisk("")).hasSizeLessThan(160);
        assertThat(store.read()).hasSize(model == TableModel.DUPLICATE ? 100 : 30);
        assertThat(total(""))
                .isEqualTo(total("r"))
                .isEqualTo(model == TableModel.UNIQUE ? (70 + 99) * 15 : 99 * 50);
    }

    @Test
    void compactionIsMarkedAndCanBeSwitchedOffAndAskedFor() {
        create(TableModel.AGGREGATE, 1, "disable_auto_compaction=true");
        IntStream.range(0, 40).forEach(number -> store.insert(1, 1, 1));
        store.warehouse.settings().set(Map.of("disable_auto_compaction", "true"));
        store.warehouse.setProperties(T, properties("disable_auto_compaction=false"));
        store.round();
        long lastChange = store.snapshot().id();
        assertThat(store.snapshot().files()).hasSize(40);
        store.warehouse.upkeep().compact(T, List.of());

        assertThat(store.snapshot().files()).hasSize(1);
        assertThat(store.snapshot().isUpkeep()).isTrue();
        assertThat(store.snapshot().lastChange()).isEqualTo(lastChange);
        assertThat(store.read()).containsExactly("1|1|40");
    }

    @Test
    void aHoldPutsCompactionOffUntilItEnds() {
        create(TableModel.UNIQUE, 1, "");
        Lease hold = store.anotherProcess().table(T).holdCompaction();
        try (hold) {
            IntStream.range(0, 6).forEach(number -> store.insert(1, 1, number));
            assertThat(store.snapshot().files()).hasSize(6);
        }

        assertThat(store.snapshot().files()).hasSize(1);
        assertThat(store.read()).containsExactly("1|1|5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBulkLoadEndsAsOneRunPerBucket(boolean inBackground) throws IOException {
        create(TableModel.AGGREGATE, 2, "");
        Lease caretaker = inBackground ? Caretaker.start(store.warehouse) : Lease.NONE;
        try (caretaker) {
            loadRandomRows(1, 1 << 20);
        }

        assertThat(store.snapshot().files()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSmallInsertPaysForOneLargeMerge(boolean inBackground) throws IOException {
        create(TableModel.AGGREGATE, 2, "disable_auto_compaction=true");
        loadRandomRows(1, 64 << 20);
        loadRandomRows(2, 64 << 20);
        store.warehouse.setProperties(T, properties("disable_auto_compaction=false"));
        long total = total("");
        List<List<Object>> inBothBuckets =
                IntStream.range(0, 9).mapToObj(key -> row(key, 0, 1)).toList();

        for (int files : List.of(1 + 3, 2 + 1)) {
            Lease caretaker = inBackground ? Caretaker.start(store.warehouse) : Lease.NONE;
            try (caretaker) {
                TestWarehouse.insert(store.warehouse, inBothBuckets);
            }
            assertThat(store.snapshot().files()).hasSize(files);
        }
        assertThat(total("")).isEqualTo(total + 18);
    }

    private void loadRandomRows(int seed, long memory) throws IOException {
        try (Load load = Load.into(store.warehouse, T, STRICT);
                LoadWriter writer =
                        new LoadWriter(
                                load.plan(), Collections.nCopies(3, SqlType.BIGINT), 0, memory)) {
            Random random = new Random(seed);
            for (int block = 0; block < 100; block++) {
                Column[] columns = new Column[3];
                Arrays.setAll(
                        columns,
                        at ->
                                new LongColumn(
                                        random.longs(8000, 0, Integer.MAX_VALUE).toArray(), null));
                writer.write(new Block(8000, columns));
            }
            LoadPart part = writer.finishPart();
            assertThat(part.files()).hasSizeGreaterThanOrEqualTo((int) ((12 << 20) / memory));
            LoadCommit.commit(store.warehouse, load.plan(), 1, List.of(part));
        }
    }

    @Test
    void aRunIsSortedAnewOnceItsKeyHasLostAColumn() {
        create(TableModel.AGGREGATE, 1, "");
        TestWarehouse.insert(store.warehouse, List.of(row(1, 1, 1), row(1, 2, 2)));
        store.warehouse
                .table(T)
                .commit(
                        head ->
                                Optional.of(
                                        new Table.Change(
                                                ColumnChanges.drop(head.metadata(), "b"),
                                                List.of(),
                                                List.of())));
        store.round();

        assertThat(store.snapshot().rowCount()).isEqualTo(1);
        assertThat(store.read()).containsExactly("1|3");
    }

    @Test
    void aDamagedFileFailsNoInsert() throws IOException {
        create(TableModel.AGGREGATE, 1, "");
        store.insert(1, 1, 1);
        Files.writeString(store.onDisk(".parquet").get(0), "damaged");
        IntStream.range(0, 5).forEach(number -> store.insert(1, 1, 1));

        assertThat(store.onDisk(".parquet")).hasSize(6);
    }

    @Test
    void rivalLoadsUpdatesBuildsAndCompactorsLoseNothing() throws Exception {
        create(TableModel.UNIQUE, 2, "");
        List<Runnable> rivals = new ArrayList<>();
        for (int rival = 0; rival < 2; rival++) {
            int key = rival;
            Warehouse own = store.anotherProcess();
            rivals.add(
                    () ->
                            IntStream.range(0, 30)
                                    .forEach(
                                            number ->
                                                    TestWarehouse.insert(
                                                            own,
                                                            List.of(
                                                                    row(
                                                                            key,
                                                                            number % 5,
                                                                            number)))));
        }
        rivals.add(() -> IntStream.range(0, 15).forEach(number -> update(store.warehouse, number)));
        rivals.add(() -> IntStream.range(0, 2).forEach(number -> addRollup("r" + number)));
        Warehouse compactor = store.anotherProcess();
        rivals.add(
                () ->
                        IntStream.range(0, 15)
                                .forEach(number -> compactor.upkeep().compact(T, List.of())));
        race(rivals);

        assertThat(List.of(total(""), total("r0"), total("r1")))
                .containsOnly(2L * (25 + 26 + 27 + 28 + 29) + 14);
    }

    private static void update(Warehouse warehouse, int value) {
        LeaseScope scope = LeaseScope.open();
        try (scope;
                Load load = Load.changing(warehouse, T, warehouse.table(T).snapshot(), STRICT)) {
            load.insert(List.of(row(1, 99, value)));
        } catch (Conflict overtaken) {
            update(warehouse, value);
        }
    }

    private void create(TableModel model, int buckets, String properties) {
        ColumnDefinition value =
                ColumnDefinition.of("c", SqlType.BIGINT)
                        .withAggregation(model == TableModel.AGGREGATE ? AggregateWord.SUM : null);
        store.create(
                TableDefinition.builder(
                                List.of(
                                        ColumnDefinition.of("a", SqlType.INT),
                                        ColumnDefinition.of("b", SqlType.INT),
                                        value))
                        .key(model, List.of("a", "b"))
                        .distribution(Distribution.hash(List.of("a"), buckets))
                        .properties(properties(properties)));
    }

    private void addRollup(String name) {
        TableDefinition table = store.snapshot().definition();
        IndexDefinition rollup =
                IndexDefinition.rollup(table, name, List.of("b", "a", "c"), List.of());
        LeaseScope scope = LeaseScope.open();
        try (scope;
                Rebuild build = Indexes.add(store.warehouse.table(T), table, List.of(rollup))) {
            build.run();
        }
    }

    private long total(String index) {
        Scan scan =
                TableScan.plan(
                                store.snapshot(),
                                Reading.BASE.withIndex(index),
                                ScanRequest.all(3).withColumns(List.of(2)))
                        .scan();
        return rows(scan, List.of(SqlType.BIGINT)).stream().mapToLong(Long::parseLong).sum();
    }
}
