package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.insert;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.load.Load;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarehouseTest {
    private static final TableDefinition ONE_INT = table(SqlType.INT).build();

    @TempDir Path directory;
    private Path root;
    private Warehouse warehouse;

    @BeforeEach
    void open() {
        root = directory.resolve("ware house #1?");
        warehouse = Warehouse.open(root.toString());
    }

    @Test
    void aNewWarehouseHasADefaultDatabaseAndNoFiles() {
        assertThat(warehouse.databases()).containsExactly("default");
        assertThat(root).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../../escape", "/etc/x", "..", "a.b", "表 'x' \"y\"", "nul\0l", "CON"})
    void anyNameStaysInsideTheWarehouse(String name) throws IOException {
        TableName table = new TableName(name, name.repeat(60));
        warehouse.createDatabase(name);
        warehouse.createTable(table, ONE_INT);

        assertThat(reopen().table(table).snapshot().definition()).isEqualTo(ONE_INT);
        assertThat(list(directory)).containsExactly(root);
        assertThat(list(root)).containsExactly(root.resolve("catalog"), root.resolve("tables"));
    }

    @Test
    void namesKeepTheirCaseAndMatchInAny() {
        assertThat(warehouse.createTable(new TableName("DEFAULT", "Sales"), ONE_INT)).isTrue();
        assertThat(warehouse.createTable(new TableName("default", "SALES"), ONE_INT)).isFalse();
        assertThat(reopen().entries("Default").keySet()).containsExactly("Sales");
    }

    @Test
    void aWholeDefinitionSurvivesReopening() {
        ColumnDefinition name =
                new ColumnDefinition(
                        "Name",
                        SqlType.varchar(9),
                        false,
                        DefaultValue.literal("x"),
                        "who",
                        "utf8mb4_bin",
                        null);
        TableDefinition definition =
                TableDefinition.builder(
                                List.of(name, ColumnDefinition.of("n", SqlType.decimal(30, 2))))
                        .distribution(Distribution.hash(List.of("name"), 3))
                        .comment("people")
                        .properties(Map.of("replication_num", "1"))
                        .build();
        CatalogEntry view = new CatalogEntry.View("q", "expanded", "mullion", Map.of("k", "v"));
        warehouse.createTable(T, definition);
        warehouse.create(new TableName("default", "v"), view);

        assertThat(reopen().table(T).snapshot().definition()).isEqualTo(definition);
        assertThat(reopen().find(new TableName("default", "v"))).hasValue(view);
    }

    @Test
    void aProcessThatFellFarBehindCatchesUp() {
        Warehouse idle = reopen();
        IntStream.range(0, 37).forEach(number -> warehouse.createDatabase("d" + number));

        assertThat(idle.createDatabase("d3")).isFalse();
        assertThat(idle.databases()).hasSize(38);
    }

    @Test
    void aSnapshotOutlivesOverwriteTruncateAndDrop() {
        warehouse.createTable(T, ONE_INT);
        insert(warehouse, List.of(row(1), row(2)));
        TableSnapshot pinned = reopen().table(T).snapshot();

        insert(warehouse, OVERWRITE, List.of(row(3)));
        assertThat(rows(warehouse)).containsExactly("3");
        warehouse.table(T).truncate();
        insert(warehouse, List.of(row(4)));
        assertThat(rows(reopen())).containsExactly("4");
        warehouse.drop(T);

        assertThat(warehouse.find(T)).isEmpty();
        assertThat(rows(pinned)).containsExactly("1", "2");
    }

    @Test
    void aDroppedTablesFilesGoAfterThreeDays() throws IOException {
        warehouse.createTable(T, ONE_INT);
        warehouse.drop(T);

        later(Duration.ofDays(2)).drop(T);
        assertThat(list(root.resolve("tables"))).hasSize(1);
        later(Duration.ofDays(4)).drop(T);
        assertThat(list(root.resolve("tables"))).isEmpty();
    }

    @Test
    void aNewTableAppearsOnlyWithItsLoad() throws IOException {
        try (Load load = Load.intoNew(warehouse, T, ONE_INT, STRICT)) {
            assertThatThrownBy(() -> load.insert(List.of(row("x"))))
                    .hasMessageContaining("not a number");
        }
        assertThat(warehouse.find(T)).isEmpty();
        assertThat(list(root.resolve("tables"))).isEmpty();

        try (Load first = Load.intoNew(warehouse, T, ONE_INT, STRICT);
                Load second = Load.intoNew(warehouse, T, ONE_INT, STRICT)) {
            assertThat(warehouse.find(T)).isEmpty();
            first.insert(List.of(row(1)));
            assertThatThrownBy(() -> second.insert(List.of(row(2))))
                    .hasMessageContaining("already exists");
        }
        assertThat(rows(warehouse)).containsExactly("1");
        assertThat(list(root.resolve("tables"))).hasSize(1);
    }

    @Test
    void aNewerFormatIsRefusedByName() throws IOException {
        warehouse.createTable(T, ONE_INT);
        Path snapshot = list(root.resolve("tables")).get(0).resolve("snapshot/snapshot-1");
        Files.writeString(
                snapshot,
                Files.readString(snapshot).replace("formatVersion\\\":1", "formatVersion\\\":7"));
        assertThatThrownBy(() -> reopen().table(T).snapshot())
                .hasMessageContaining("snapshot-1 is in stored format 7");

        Files.writeString(root.resolve("catalog/3.json"), "{\"formatVersion\":2,\"other\":[]}");
        assertThatThrownBy(this::reopen).hasMessageContaining("3.json is in stored format 2");
    }

    @Test
    void aDamagedDataFileIsNamed() throws IOException {
        warehouse.createTable(T, ONE_INT);
        insert(warehouse, IntStream.range(0, 5000).mapToObj(value -> row(value * value)).toList());
        TableSnapshot snapshot = warehouse.table(T).snapshot();
        Path file = list(root.resolve("tables")).get(0).resolve(snapshot.files().get(0).path());
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> rows(snapshot))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll(file.toString(), "checksum");
    }

    @Test
    void noDamagedByteOfADataFileChangesARow() throws IOException {
        warehouse.createTable(
                T,
                table(SqlType.INT, SqlType.STRING, SqlType.decimal(9, 2), SqlType.DOUBLE).build());
        insert(
                warehouse,
                List.of(row(1, "x", "1.5", null), row(2, null, "2.5", 1.5), row(3, "x", "7", 2.5)));
        TableSnapshot snapshot = warehouse.table(T).snapshot();
        List<String> expected = rows(snapshot);
        Path file = list(root.resolve("tables")).get(0).resolve(snapshot.files().get(0).path());
        byte[] intact = Files.readAllBytes(file);

        for (int bit = 0; bit < intact.length * Byte.SIZE; bit++) {
            byte[] bytes = intact.clone();
            bytes[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            Files.write(file, bytes);
            try {
                assertThat(rows(snapshot)).as("bit %d", bit).isEqualTo(expected);
            } catch (UserError error) {
                assertThat(error).hasMessageContaining(file.toString());
            }
        }
    }

    @Test
    void aMissingManifestIsNamed() throws IOException {
        warehouse.createTable(T, ONE_INT);
        insert(warehouse, List.of(row(1)));
        Path manifests = list(root.resolve("tables")).get(0).resolve("manifest");
        for (Path file : list(manifests)) {
            Files.delete(file);
        }

        assertThatThrownBy(() -> rows(reopen()))
                .hasMessageStartingWith(manifests.toString())
                .hasMessageContaining("is missing or damaged");
    }

    @Test
    void theCatalogNeedsOnlyItsNewestVersion() throws IOException {
        warehouse.createTable(T, ONE_INT);
        Files.delete(root.resolve("catalog/1.json"));

        assertThat(reopen().find(T)).isPresent();
    }

    @Test
    void theTableOfAKilledLoadGoesAfterADay() throws IOException {
        warehouse.stageTable(T, TableMetadata.initial(ONE_INT));

        later(Duration.ofHours(23)).drop(T);
        assertThat(list(root.resolve("tables"))).hasSize(1);
        later(Duration.ofHours(25)).drop(T);
        assertThat(list(root.resolve("tables"))).isEmpty();
    }

    @Test
    void badDefinitionsAreRefused() {
        assertThatThrownBy(() -> table(SqlType.INT, SqlType.INT).duplicateKey(List.of("b")).build())
                .hasMessageContaining("'b' is not column 1");
        assertThatThrownBy(
                        () ->
                                table(SqlType.DOUBLE)
                                        .distribution(Distribution.hash(List.of("a"), 2))
                                        .build())
                .hasMessageContaining("'a' cannot be a double");
        assertThatThrownBy(() -> table(SqlType.INT).properties(Map.of("replicas", "1")).build())
                .hasMessageContaining("Unknown property 'replicas'");
        ColumnDefinition column =
                ColumnDefinition.of("a", SqlType.TINYINT).withDefault(DefaultValue.literal("300"));
        assertThatThrownBy(
                        () ->
                                warehouse.createTable(
                                        T, TableDefinition.builder(List.of(column)).build()))
                .hasMessage("Invalid default for column 'a': '300' is out of range for tinyint.");
    }

    private Warehouse reopen() {
        return Warehouse.open(root.toString());
    }

    private Warehouse later(Duration wait) {
        return new Warehouse(Location.local(root), Clock.offset(Clock.systemUTC(), wait));
    }

    private static List<Path> list(Path parent) throws IOException {
        try (Stream<Path> children = Files.list(parent)) {
            return children.sorted().toList();
        }
    }
}
