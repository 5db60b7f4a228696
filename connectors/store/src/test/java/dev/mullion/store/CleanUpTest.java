package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.NumberedFiles;
import dev.mullion.store.io.Storage;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import dev.mullion.store.upkeep.Setting;
import dev.mullion.store.upkeep.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanUpTest {
    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
        store.create(table(SqlType.INT));
        store.insert(0);
    }

    /** A process that begins a query, and reads its rows only when its input ends. */
    public static void main(String[] arguments) throws IOException {
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            TableSnapshot snapshot = Warehouse.open(arguments[0]).table(T).snapshot();
            System.out.println("reading");
            System.in.readAllBytes();
            assertThat(rows(snapshot)).containsExactly("0");
        }
    }

    @Test
    void aPausedQueryKeepsItsFilesAndAKilledOneDoesNot() throws Exception {
        try (ChildJvm paused = new ChildJvm(getClass(), store.root);
                ChildJvm killed = new ChildJvm(getClass(), store.root)) {
            paused.await("reading");
            killed.await("reading");
            overwrite(25);
            store.pass(Duration.ofDays(30));
            store.round();
            paused.finish();
            store.round();
            assertThat(store.onDisk(".parquet")).hasSize(26);
        }
        store.round();

        assertThat(store.onDisk(".parquet")).hasSize(1);
        assertThat(store.onDisk("")).hasSizeLessThan(22);
        assertThat(store.read()).containsExactly("25");
    }

    @Test
    void aSnapshotThatWasHandedToAJobIsReservedUntilTheJobHoldsIt() {
        TableSnapshot planned = store.anotherProcess().table(T).snapshot();
        overwrite(25);
        store.pass(Duration.ofMinutes(29));
        store.round();
        Lease job = planned.claim().hold();
        try (job) {
            store.pass(Duration.ofHours(5));
            store.round();
            assertThat(rows(planned)).containsExactly("0");
        }
        store.round();

        assertThat(store.onDisk(".parquet")).hasSize(1);
    }

    @Test
    void orphansGoAfterADayUnlessTheirWriterStillRuns() throws IOException {
        Path data = store.onDisk(".parquet").get(0);
        Path orphan = Files.copy(data, data.resolveSibling("data-killed.parquet"));

        store.pass(Duration.ofHours(23));
        store.round();
        Lease load = store.snapshot().claim().hold();
        try (load) {
            store.pass(Duration.ofDays(2));
            store.round();
            assertThat(orphan).exists();
        }
        store.insert(1);
        store.insert(2);

        assertThat(orphan).doesNotExist();
        assertThat(store.read()).containsExactlyInAnyOrder("0", "1", "2");
    }

    @Test
    void aReplayIsRecognisedWhileItsLoadRunsAndNeverAppliedTwice() {
        LeaseScope statement = LeaseScope.open();
        Runnable replay;
        try (statement;
                Load load = Load.into(store.warehouse, T, STRICT)) {
            load.insert(List.of(row(-1)));
            replay = () -> LoadCommit.commit(store.anotherProcess(), load.plan(), 1, List.of());
            IntStream.range(0, 40).forEach(store::insert);
            replay.run();
            assertThat(load.result().rows()).isEqualTo(1);
        }
        store.pass(Duration.ofHours(1));
        store.round();

        assertThatThrownBy(replay::run)
                .hasMessageContaining("no longer records whether it committed");
        assertThat(store.read()).hasSize(42);
    }

    @Test
    void aCommitterPausedAtItsLastStepCannotTakeAFreedNumber() throws IOException {
        Location directory = Location.local(store.root.resolve("versions"));
        NumberedFiles rival = new NumberedFiles(directory, "v", "");
        Storage paused =
                new DurableFileIO() {
                    @Override
                    public boolean rename(
                            org.apache.paimon.fs.Path draft, org.apache.paimon.fs.Path target)
                            throws IOException {
                        assertThat(
                                        rival.publish(2, Json.write(Map.of("by", "rival")))
                                                && rival.publish(
                                                        3, Json.write(Map.of("by", "rival"))))
                                .isTrue();
                        rival.removeBefore(3);
                        return directory.files().rename(draft, target);
                    }
                };
        rival.publish(1, Json.write(Map.of("by", "first")));

        assertThat(
                        new NumberedFiles(new Location(paused, directory.path()), "v", "")
                                .publish(2, Json.write(Map.of("by", "stale"))))
                .isFalse();
        assertThat(
                        rival.publish(2, Json.write(Map.of("by", "stale")))
                                || rival.publish(1, Json.write(Map.of("by", "stale"))))
                .isFalse();
        assertThat(rival.list()).containsOnlyKeys(3L);
    }

    /** A process that begins to build a rollup, and never gets further. */
    static final class StalledBuild {
        private StalledBuild() {}

        public static void main(String[] arguments) throws IOException {
            LeaseScope scope = LeaseScope.open();
            Table table = Warehouse.open(arguments[0]).table(T);
            TableDefinition definition = table.snapshot().definition();
            Rebuild build =
                    Indexes.add(
                            table,
                            definition,
                            List.of(
                                    IndexDefinition.rollup(
                                            definition, "r", List.of("a"), List.of())));
            scope.close();
            try (build) {
                System.out.println("building");
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void aBuildMayTakeAnyTimeButAKilledOneGoesWithTheNextCommit() throws IOException {
        try (ChildJvm build = new ChildJvm(StalledBuild.class, store.root)) {
            build.await("building");
            store.pass(Duration.ofDays(30));
            store.insert(1);
            assertThat(store.snapshot().metadata().indexing().building()).hasSize(1);
        }
        store.insert(2);

        assertThat(store.snapshot().metadata().indexing().building()).isEmpty();
        assertThat(store.snapshot().files())
                .allMatch(file -> file.bucket().index() == TableMetadata.BASE_ID);
    }

    @Test
    void rivalsLoseNoSetting() throws Exception {
        List<Setting> numbers =
                Arrays.stream(Setting.values()).filter(setting -> !setting.isSwitch()).toList();
        List<Runnable> rivals = new ArrayList<>();
        for (Setting setting : numbers) {
            Settings own = store.anotherProcess().settings();
            rivals.add(
                    () -> {
                        for (int value = 1; value <= 10; value++) {
                            own.set(Map.of(setting.toString(), Integer.toString(value)));
                            assertThat(own.number(setting)).isEqualTo(value);
                        }
                    });
        }
        TestWarehouse.race(rivals);

        assertThat(numbers).extracting(store.warehouse.settings()::number).containsOnly(10L);
    }

    @Test
    void theCatalogKeepsFewVersions() {
        Warehouse idle = store.anotherProcess();
        IntStream.range(0, 60).forEach(number -> store.warehouse.createDatabase("d" + number));
        idle.createDatabase("late");

        assertThat(store.onDisk(".json")).hasSizeLessThanOrEqualTo(20);
        assertThat(store.anotherProcess().databases()).hasSize(62);
    }

    private void overwrite(int times) {
        for (int value = 1; value <= times; value++) {
            List<List<Object>> rows = List.of(row(value));
            var unused = LeaseScope.call(() -> Fixtures.insert(store.warehouse, OVERWRITE, rows));
        }
    }
}
