package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.merge.RunFile;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.table.BucketHash;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that no checksum shows. */
class CheckTest {
    @TempDir Path directory;

    private Stores sums(int buckets) {
        return new Stores(
                directory,
                TableDefinition.builder(
                                List.of(
                                        Stores.column("a", SqlType.INT, null),
                                        Stores.column("b", SqlType.INT, null),
                                        Stores.column("c", SqlType.INT, AggregateWord.SUM)))
                        .key(TableModel.AGGREGATE, List.of("a", "b"))
                        .distribution(Distribution.hash(List.of("a"), buckets)));
    }

    @Test
    void aRollupThatLacksALoadDisagrees() {
        Stores store = sums(1);
        store.addRollup("r", "b", "c");
        store.insert(row(1, 1, 10), row(2, 1, 20));
        store.insert(row(3, 1, 30));
        assertThat(damage()).isEmpty();
        commit(store, List.of(), store.table.snapshot().files(1).subList(1, 2));

        assertThat(damage())
                .singleElement()
                .asString()
                .contains(
                        "'r' does not have the rows of its base in bucket 0",
                        "ALTER TABLE `default`.`t` DROP ROLLUP `r`");
    }

    @Test
    void aRollupOfRowsThatAreGoneDisagrees() {
        Stores store = sums(1);
        store.addRollup("r", "b", "c");
        store.insert(row(1, 1, 10));
        commit(store, List.of(), store.table.snapshot().files(TableMetadata.BASE_ID));

        assertThat(damage()).singleElement().asString().contains("'r' does not have the rows");
    }

    @Test
    void rowsOutOfOrderOrTwiceOrInAnotherBucketAreFound() throws IOException {
        Stores store = sums(2);
        BucketHash hash = BucketHash.of(store.table.snapshot().metadata());
        long[] keys =
                LongStream.range(0, 20)
                        .filter(key -> hash.bucket(new Object[] {key}, 2) == 0)
                        .toArray();
        String unsorted = plant(store, 0, keys[1], keys[0]);
        String twice = plant(store, 0, keys[0], keys[0]);
        String misplaced = plant(store, 1, keys[0]);
        plant(store, 0, keys);

        assertThat(damage())
                .satisfiesExactlyInAnyOrder(
                        found -> assertThat(found).contains(unsorted, "not in the order"),
                        found -> assertThat(found).contains(twice, "a key twice"),
                        found ->
                                assertThat(found)
                                        .contains(misplaced, "another bucket", "TRUNCATE TABLE"));
    }

    @Test
    void aSoundFileInThePlaceOfAnotherIsFound() throws IOException {
        Stores store = sums(1);
        store.insert(row(1, 1, 10));
        store.insert(row(2, 1, 10));
        List<Path> files = paths(store);
        Files.copy(files.get(0), files.get(1), StandardCopyOption.REPLACE_EXISTING);
        Files.write(files.get(0), new byte[1], StandardOpenOption.APPEND);

        assertThat(damage())
                .satisfiesExactly(
                        found -> assertThat(found).contains(files.get(0).toString(), "longer"),
                        found -> assertThat(found).contains(files.get(1).toString(), "bounds"));
    }

    @Test
    void everyByteOfADataFileCounts() throws IOException {
        Stores store = new Stores(directory, Fixtures.table(SqlType.INT));
        store.insert(row(1), row((Object) null));
        Path file = paths(store).get(0);
        byte[] bytes = Files.readAllBytes(file);
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] ^= (byte) 0xFF;
            Files.write(file, bytes);
            assertThat(damage())
                    .as("byte %d", at)
                    .singleElement()
                    .asString()
                    .contains(file.toString());
            bytes[at] ^= (byte) 0xFF;
        }
    }

    @Test
    void leftoversAreNoDamageAndStay() throws IOException {
        Stores store = sums(1);
        store.insert(row(1, 1, 10));
        Path file = paths(store).get(0);
        Path orphan = Files.copy(file, file.resolveSibling("data-killed.parquet"));

        assertThat(Checks.leftovers(store.warehouse.root())).containsExactly("data-killed.parquet");
        assertThat(damage()).isEmpty();
        assertThat(orphan).exists();
    }

    @Test
    void aTableInTheRecycleBinIsCheckedToo() throws IOException {
        Stores store = sums(1);
        store.insert(row(1, 1, 10));
        Path file = paths(store).get(0);
        store.warehouse.drop(T);
        Files.delete(file);

        assertThat(damage()).singleElement().asString().contains(file.toString());
    }

    @Test
    void onS3AnOutageIsNoDamageButAnEmptySnapshotIs() throws IOException {
        try (StandInS3 s3 = new StandInS3()) {
            Warehouse warehouse = Warehouse.open(s3.address(), s3.options());
            warehouse.createTable(T, Fixtures.table(SqlType.INT).build());
            TestWarehouse.insert(warehouse, List.of(row(1)));
            s3.requests.clear();
            assertThat(Checks.damage(warehouse.root())).isEmpty();
            assertThat(s3.requests)
                    .filteredOn(request -> !request.matches("(GET|HEAD) .*"))
                    .allMatch(request -> request.contains("/lease/"));

            s3.always("GET .*parquet", apply -> StandInS3.Answer.error(403, "ExpiredToken"));
            assertThatThrownBy(() -> Checks.damage(warehouse.root()))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("ExpiredToken");
            s3.mend();

            Location snapshot = warehouse.table(T).directory().resolve("snapshot/snapshot-2");
            snapshot.files().overwriteHintFile(snapshot.path(), "");
            assertThat(Checks.damage(warehouse.root()))
                    .singleElement()
                    .asString()
                    .contains(snapshot + " is missing");
        }
    }

    private List<String> damage() {
        return Checks.damage(Location.local(directory));
    }

    private static List<Path> paths(Stores store) {
        return LeaseScope.call(() -> store.table.snapshot().files()).stream()
                .map(file -> Path.of(store.table.directory().toString(), file.path()))
                .toList();
    }

    /** Commits a file whose every column has these values. Returns its name. */
    private static String plant(Stores store, int bucket, long... values) throws IOException {
        TableMetadata table = store.table.snapshot().metadata();
        LongColumn column = new LongColumn(values, null);
        try (RunFile run =
                new RunFile(
                        store.table.directory(),
                        RunLayout.of(table, table.base()),
                        new DataFile.Bucket(TableMetadata.BASE_ID, 0, bucket, 2))) {
            run.append(
                    new Block(values.length, column, column, column),
                    IntStream.range(0, values.length).toArray());
            DataFile file = run.finish();
            commit(store, List.of(file), List.of());
            return file.name();
        }
    }

    private static void commit(Stores store, List<DataFile> added, List<DataFile> removed) {
        store.table.commit(head -> Optional.of(new Table.Change(head.metadata(), added, removed)));
    }
}
