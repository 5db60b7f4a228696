package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static dev.mullion.store.TestWarehouse.below;
import static dev.mullion.store.TestWarehouse.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.load.Load;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecycleBinTest {
    private static final OptionalLong LATEST = OptionalLong.empty();

    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
    }

    @Test
    void tablesComeBackByNameOrIdAndUnderAnotherName() {
        for (int version = 1; version <= 3; version++) {
            store.create(table(SqlType.INT));
            store.insert(version);
            store.warehouse.drop(T);
        }
        RecycleBin bin = store.anotherProcess().recycleBin();
        OptionalLong first = OptionalLong.of(bin.entries().get(0).tableId());
        bin.recoverTable(T, LATEST, null);
        assertThatThrownBy(() -> bin.recoverTable(T, first, null))
                .hasMessageContaining("AS another name");
        bin.recoverTable(T, first, "old");

        assertThat(store.read()).containsExactly("3");
        assertThat(rows(store.warehouse.table(new TableName("default", "old")).snapshot()))
                .containsExactly("1");
        assertThat(bin.entries()).singleElement().matches(entry -> entry.bytes() > 0);
        store.pass(Duration.ofHours(73));
        assertThat(bin.entries()).isEmpty();
        assertThatThrownBy(() -> bin.recoverTable(T, LATEST, "late"))
                .hasMessageContaining("There is no table 'default.t'");
    }

    @Test
    void aDatabaseComesBackWithWhatWasDroppedWithIt() {
        store.warehouse.createDatabase("Shop");
        store.create(new TableName("shop", "kept"), table(SqlType.INT));
        store.create(new TableName("shop", "earlier"), table(SqlType.INT));
        store.warehouse.create(
                new TableName("shop", "v"), new CatalogEntry.View("q", "q", "mullion", Map.of()));
        store.warehouse.drop(new TableName("shop", "earlier"));
        store.warehouse.dropDatabase("shop");
        store.warehouse.createDatabase("shop");
        RecycleBin bin = store.anotherProcess().recycleBin();
        assertThat(bin.entries())
                .extracting(RecycleBin.Entry::name)
                .containsExactly("Shop", "earlier", "kept");
        assertThatThrownBy(() -> bin.recoverDatabase("shop", LATEST, null))
                .hasMessageContaining("already exists");
        bin.recoverDatabase("shop", LATEST, "old");

        assertThat(store.warehouse.entries("old").keySet()).containsExactly("kept", "v");
        store.warehouse.purgeDatabase("old");
        assertThat(bin.entries()).extracting(RecycleBin.Entry::name).containsExactly("earlier");
        assertThat(store.onDisk("snapshot-1")).hasSize(1);
    }

    @Test
    void forceWaitsForARunningQuery() {
        store.create(table(SqlType.INT));
        store.insert(1);
        TableSnapshot read = store.snapshot();
        Lease query = read.claim().hold();
        try (query) {
            store.warehouse.purge(T);
            store.round();
            assertThat(store.warehouse.recycleBin().entries()).isEmpty();
            assertThat(rows(read)).containsExactly("1");
        }
        store.round();
        assertThat(store.onDisk(".parquet")).isEmpty();
    }

    @Test
    void aPartitionOutlivesTruncateAndCleanUpForThreeDays() {
        createPartitioned();
        store.partitions().drop(List.of("low"), false, false);
        assertThat(store.snapshot().rowCount()).isEqualTo(1);
        store.warehouse.table(T).truncate();
        store.pass(Duration.ofHours(71));
        store.round();
        store.partitions().recover("LOW", LATEST, "back");
        assertThat(store.read()).containsExactly("1");
        assertThat(store.snapshot().rowCount()).isEqualTo(1);

        store.partitions().drop(List.of("back"), false, false);
        store.pass(Duration.ofHours(73));
        store.round();
        assertThat(store.onDisk(".parquet")).isEmpty();
        assertThatThrownBy(() -> store.partitions().recover("back", LATEST, null))
                .hasMessageContaining("There is no partition 'back'");
    }

    @Test
    void aRollupThatIsAddedMeanwhileHasTheRecoveredRows() {
        createPartitioned();
        store.partitions().drop(List.of("low"), false, false);
        TableDefinition table = store.snapshot().definition();
        try (Rebuild build =
                Indexes.add(
                        store.warehouse.table(T),
                        table,
                        List.of(IndexDefinition.rollup(table, "r", List.of("a"), List.of())))) {
            build.run();
        }
        store.partitions().recover("low", LATEST, null);

        Scan scan =
                TableScan.plan(store.snapshot(), Reading.BASE.withIndex("r"), ScanRequest.all(1))
                        .scan();
        assertThat(rows(scan, List.of(SqlType.INT))).containsExactlyInAnyOrder("1", "11");
    }

    @Test
    void anOverwriteThatReadTheTableDoesNotLoseRecoveredRows() {
        createPartitioned();
        store.partitions().drop(List.of("low"), false, false);
        try (Load rewrite = Load.rewriting(store.warehouse, T, store.snapshot(), OVERWRITE)) {
            store.partitions().recover("low", LATEST, null);
            assertThatThrownBy(() -> rewrite.insert(List.of(row(12))))
                    .hasMessageContaining("was changed while this statement read it");
        }
        assertThat(store.read()).containsExactlyInAnyOrder("1", "11");
    }

    @Test
    void aBuildOutlastsAPartitionOfTheRecycleBin() {
        createPartitioned();
        store.partitions().drop(List.of("low"), false, false);
        TableDefinition table = store.snapshot().definition();
        IndexDefinition rollup = IndexDefinition.rollup(table, "r", List.of("a"), List.of());
        try (Rebuild build = Indexes.add(store.warehouse.table(T), table, List.of(rollup))) {
            store.pass(Duration.ofHours(73));
            store.round();
            build.run();
        }
        assertThat(store.snapshot().storedFiles(store.snapshot().metadata().index("r").id()))
                .hasSize(1);
    }

    @Test
    void onlyAnEmptyPartitionGivesWay() {
        createPartitioned();
        store.partitions().drop(List.of("low"), false, false);
        store.partitions()
                .add(List.of(range("x", "0", "5"), range("y", "5", "10")), false, null, Map.of());
        store.insert(7);
        assertThatThrownBy(() -> store.partitions().recover("low", LATEST, null))
                .hasMessageContaining("overlaps partition 'y', which has rows");
        store.partitions().drop(List.of("y"), false, true);

        assertThat(store.partitions().recover("low", LATEST, null))
                .singleElement()
                .asString()
                .contains("'x'");
        assertThat(store.read()).containsExactlyInAnyOrder("1", "11");
        assertThat(store.warehouse.recycleBin().entries()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"partition", "partition by force", "table", "table by force"})
    void aLoadThatADropOvertakesFails(String dropped) {
        createPartitioned();
        try (Load load = Load.into(store.warehouse, T, STRICT)) {
            switch (dropped) {
                case "table" -> store.warehouse.drop(T);
                case "table by force" -> store.warehouse.purge(T);
                default ->
                        store.partitions().drop(List.of("low"), false, dropped.endsWith("force"));
            }
            assertThatThrownBy(() -> load.insert(List.of(row(2), row(12))))
                    .isInstanceOf(UserError.class)
                    .hasMessageContaining("nothing was");
        }
        if (dropped.startsWith("partition")) {
            assertThat(store.names()).containsExactly("high");
            assertThat(store.read()).containsExactly("11");
        }
    }

    private void createPartitioned() {
        store.create(
                table(SqlType.INT).partitioning(Partitioning.range(List.of("a"))),
                below("low", "10"),
                below("high", "20"));
        TestWarehouse.insert(store.warehouse, List.of(row(1), row(11)));
    }
}
