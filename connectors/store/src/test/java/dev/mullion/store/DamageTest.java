package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.Storage;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.RunLog;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Harms each file of a warehouse in turn, and holds queries, clean-up and the check to account. */
class DamageTest {
    private static final int FLIPS_PER_FILE = 8;

    @TempDir static Path original;
    private static List<String> expected;

    @TempDir Path root;

    enum Harm {
        FLIPPED,
        HALVED,
        ONE_BYTE_SHORT,
        EMPTIED,
        REMOVED;

        void apply(Path file, Random random) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            switch (this) {
                case FLIPPED -> {
                    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                    Files.write(file, bytes);
                }
                case HALVED -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
                case ONE_BYTE_SHORT -> Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
                case EMPTIED -> Files.write(file, new byte[0]);
                case REMOVED -> Files.delete(file);
            }
        }
    }

    /** The two newest versions of everything differ, so that a step back would show. */
    @BeforeAll
    static void write() {
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            Stores store =
                    new Stores(
                            original,
                            Fixtures.table(SqlType.INT, SqlType.STRING)
                                    .key(TableModel.UNIQUE, List.of("a"))
                                    .distribution(Distribution.hash(List.of("a"), 1)));
            store.alter(table -> table.withIndex(store.rollup("r", "a"), 0));
            store.insert(row(1, "one"), row(2, "two"));
            store.insert(row(2, "second"), row(3, null));
            new Accounts(store.warehouse).ensureRoot("first");
            new Accounts(store.warehouse).ensureRoot("second");
        }
        expected = read(original);
        assertThat(expected).contains("1|one", "2|second", "3|null", "3");
    }

    @ParameterizedTest
    @EnumSource
    void aHarmedFileIsNamedOrNotNeeded(Harm harm) throws IOException {
        copy(original, root);
        Random random = new Random(1);
        List<String> named = new ArrayList<>();
        for (Path file : harmable(root)) {
            byte[] intact = Files.readAllBytes(file);
            for (int round = 0; round < (harm == Harm.FLIPPED ? FLIPS_PER_FILE : 1); round++) {
                harm.apply(file, random);
                try {
                    assertThat(read(root)).as(file.toString()).isEqualTo(expected);
                } catch (UserError error) {
                    assertThat(error).hasMessageContainingAll(file.toString(), "from a backup");
                    named.add(root.relativize(file).toString());
                }
                if (harm != Harm.REMOVED || !isSuperseded(file)) {
                    assertThat(Checks.damage(Location.local(root)))
                            .as(file.toString())
                            .singleElement()
                            .asString()
                            .contains(file.toString(), "from a backup");
                }
                Files.write(file, intact);
            }
        }
        assertThat(Checks.damage(Location.local(root))).isEmpty();
        for (String kind :
                List.of(
                        "catalog/",
                        "accounts/",
                        "snapshot/",
                        "schema/",
                        "manifest/manifest-list-",
                        "manifest/manifest-[^l]",
                        "parquet")) {
            assertThat(named).as(kind).anyMatch(file -> file.matches(".*" + kind + ".*"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FLIPPED", "REMOVED"})
    void cleanUpTakesNothingThatARestoredFileNeeds(Harm harm) throws IOException {
        Random random = new Random(2);
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(30));
        for (Path intact : harmable(original)) {
            Path copy = Files.createTempDirectory(root, "copy");
            copy(original, copy);
            Path file = copy.resolve(original.relativize(intact));
            harm.apply(file, random);
            new Warehouse(Location.local(copy), later).upkeep().round(() -> false);
            Files.write(file, Files.readAllBytes(intact));

            assertThat(read(copy)).as(file.toString()).isEqualTo(expected);
        }
    }

    @Test
    void aProcessThatWasBehindDoesNotWriteOverALostSnapshot() throws IOException {
        copy(original, root);
        Warehouse idle = Warehouse.open(root.toString());
        long known = LeaseScope.call(idle.table(T)::snapshot).id();
        TestWarehouse.insert(Warehouse.open(root.toString()), List.of(row(4, "lost")));
        Path snapshots = Path.of(idle.table(T).directory().toString(), "snapshot");
        Path lost = snapshots.resolve("snapshot-" + (known + 1));
        Path witness = snapshots.resolve(".newest-" + (known + 1));
        Files.delete(lost);

        assertThatThrownBy(() -> TestWarehouse.insert(idle, List.of(row(5, "late"))))
                .hasMessageContainingAll(lost + " is missing", "remove " + witness);
        Files.delete(witness);
        assertThat(read(root)).isEqualTo(expected);
    }

    @Test
    void tablesWithoutACatalogAreNoEmptyWarehouse() throws IOException {
        copy(original, root);
        Location.local(root.resolve("catalog")).deleteQuietly();

        assertThatThrownBy(() -> read(root))
                .hasMessageStartingWith(root.resolve("catalog") + " is missing or damaged");
        assertThat(Checks.damage(Location.local(root))).hasSize(1);
    }

    @Test
    void hintsAndLocksMayBeLostOrGarbled() throws IOException {
        copy(original, root);
        List<Path> empty = new ArrayList<>(files(root));
        empty.removeAll(harmable(root));
        assertThat(empty).map(file -> file.getFileName().toString()).contains("lock", ".newest-4");
        for (Path file : empty) {
            Files.writeString(file, "garbage");
        }
        assertThat(read(root)).isEqualTo(expected);
        for (Path file : empty) {
            Location.local(file.getParent().endsWith("lease") ? file.getParent() : file)
                    .deleteQuietly();
        }

        assertThat(read(root)).isEqualTo(expected);
        assertThat(Checks.damage(Location.local(root))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRunWhoseLogIsHarmedDoesNotStartAgain(Harm harm) throws IOException {
        Warehouse warehouse = Warehouse.open(root.toString());
        warehouse.createDatabase("d");
        RunLog.open(warehouse, "nightly").record("first", () -> {});
        Path log = harmable(root.resolve("runs")).get(0);
        harm.apply(log, new Random(3));

        assertThatThrownBy(() -> RunLog.open(warehouse, "nightly"))
                .hasMessageContaining(log.toString());
        assertThat(Checks.damage(warehouse.root()))
                .singleElement()
                .asString()
                .contains(log.toString());
    }

    @ParameterizedTest
    @EnumSource(names = "REMOVED", mode = EnumSource.Mode.EXCLUDE)
    void aLabelWhoseFileIsHarmedDoesNotLoadAgain(Harm harm) throws IOException {
        copy(original, root);
        Warehouse warehouse = Warehouse.open(root.toString());
        Fixtures.insert(warehouse, STRICT.withLabel("first"), List.of(row(4, "four")));
        Fixtures.insert(warehouse, STRICT.withLabel("second"), List.of(row(5, "five")));
        Path label = harmable(Path.of(warehouse.table(T).directory().toString(), "label")).get(0);
        harm.apply(label, new Random(4));

        assertThatThrownBy(
                        () ->
                                Fixtures.insert(
                                        warehouse,
                                        STRICT.withLabel("first"),
                                        List.of(row(4, "again"))))
                .hasMessageContaining(label + " is missing or damaged");
        assertThat(Checks.damage(warehouse.root()))
                .singleElement()
                .asString()
                .contains(label.toString());
    }

    @Test
    void nobodyCountsOnACommitThatTheDiskHasNotConfirmed() throws IOException {
        copy(original, root);
        AtomicBoolean failing = new AtomicBoolean(true);
        Storage disk =
                new DurableFileIO() {
                    @Override
                    protected void sync(File directory) throws IOException {
                        if (failing.get() && new File(directory, "snapshot-5").exists()) {
                            throw new IOException("Input/output error");
                        }
                    }
                };
        Warehouse warehouse =
                new Warehouse(new Location(disk, Location.local(root).path()), Clock.systemUTC());

        assertThatThrownBy(() -> TestWarehouse.insert(warehouse, List.of(row(4, "four"))))
                .hasMessageContainingAll("snapshot-5", "It is not known whether");
        assertThatThrownBy(warehouse.table(T)::snapshot).hasMessageContaining("Input/output error");
        failing.set(false);
        assertThat(Fixtures.rows(warehouse)).contains("4|four");
    }

    /** Without the oldest version, or any old one of the catalog, nothing is amiss. */
    private static boolean isSuperseded(Path file) {
        return file.endsWith("snapshot-1") || file.endsWith("1.json");
    }

    /** All that a new process can find out. */
    private static List<String> read(Path root) {
        Warehouse warehouse = Warehouse.open(root.toString());
        return LeaseScope.call(
                () -> {
                    TableSnapshot snapshot = warehouse.table(T).snapshot();
                    List<String> all = new ArrayList<>(Fixtures.rows(snapshot));
                    Reading rollup = Reading.BASE.withIndex("r");
                    all.addAll(
                            Fixtures.rows(
                                    TableScan.plan(snapshot, rollup, ScanRequest.all(1)).scan(),
                                    List.of(SqlType.INT)));
                    all.add(snapshot.metadata() + " " + snapshot.rowCount());
                    new Accounts(warehouse)
                            .all()
                            .forEach(user -> all.add(user.password().doubleSha1()));
                    return all;
                });
    }

    private static List<Path> harmable(Path root) throws IOException {
        return files(root).stream().filter(file -> file.toFile().length() > 0).toList();
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }
}
