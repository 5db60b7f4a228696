package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Stores.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.TableScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of merging: sums that overflow, tombstones, many runs and huge values. */
class MergingTest {
    @TempDir Path directory;

    private Stores keyed(TableModel model, ColumnDefinition value, Map<String, String> properties) {
        return new Stores(
                directory,
                TableDefinition.builder(List.of(column("k", SqlType.INT, null), value))
                        .key(model, List.of("k"))
                        .distribution(Distribution.hash(List.of("k"), 1))
                        .properties(properties));
    }

    private Stores aggregating(SqlType type, AggregateWord word) {
        return keyed(TableModel.AGGREGATE, column("v", type, word), Map.of());
    }

    /** Reads a table in a process that has little memory. */
    public static void main(String[] arguments) {
        long rows = 0;
        for (Split split :
                TableScan.plan(
                                Warehouse.open(arguments[0]).table(Fixtures.T).snapshot(),
                                ScanRequest.all(2))
                        .scan()
                        .splits(1)) {
            try (BlockReader reader = split.open()) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    rows += block.rows();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        assertThat(rows).isEqualTo(40);
    }

    @Test
    void runsOfStringsThatPackWellMergeInLittleMemory() throws IOException {
        Stores store = keyed(TableModel.UNIQUE, column("v", SqlType.STRING, null), Map.of());
        for (int run = 0; run < 40; run++) {
            Fixtures.insert(
                    store.warehouse,
                    IntStream.range(0, 40)
                            .mapToObj(key -> row(key, key + "x".repeat(100_000)))
                            .toList());
        }
        try (ChildJvm reader = new ChildJvm(getClass(), directory)) {
            reader.finish();
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void workersShareALargeBucket(boolean text) throws IOException {
        List<SqlType> types =
                List.of(SqlType.INT, text ? SqlType.varchar(9) : SqlType.INT, SqlType.INT);
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(types.toArray(SqlType[]::new))
                                .key(TableModel.UNIQUE, List.of("a", "b"))
                                .distribution(Distribution.hash(List.of("b"), 1)));
        for (int step = 2; step <= 3; step++) {
            List<List<Object>> rows = new ArrayList<>(List.of(row(7, null, step)));
            for (int key = 0; key < 540_000; key += step) {
                rows.add(row(7, key, step));
            }
            Load load = store.begin();
            LoadCommit.commit(
                    store.warehouse,
                    load.plan(),
                    1,
                    List.of(Stores.write(load, 0, 64 << 20, 8192, rows)));
        }
        Scan scan = TableScan.plan(store.table.snapshot(), ScanRequest.all(3)).scan();
        List<String> expected = new ArrayList<>(List.of("7|null|3"));
        IntStream.range(0, 540_000)
                .filter(key -> key % 2 == 0 || key % 3 == 0)
                .boxed()
                .sorted(text ? Comparator.comparing(String::valueOf) : Comparator.naturalOrder())
                .forEach(key -> expected.add("7|" + key + "|" + (key % 3 == 0 ? 3 : 2)));

        assertThat(scan.splits(3)).hasSize(3);
        assertThat(Fixtures.rows(scan, types).equals(expected))
                .as("each key once, in order")
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 9223372036854775807, bigint",
        "38, 99999999999999999999999999999999999999, 'decimal(38,0)'"
    })
    void aSumFailsOnlyWhileItIsReadBeyondItsType(int precision, BigInteger most, String type)
            throws IOException {
        Stores store =
                aggregating(
                        precision == 0 ? SqlType.BIGINT : SqlType.decimal(precision, 0),
                        AggregateWord.SUM);
        store.insert(row(1, most), row(1, most), row(2, 5));
        store.addRollup("r", "k", "v");
        store.insert(row(1, most));
        store.compact();

        assertThat(TableScan.plan(store.table.snapshot(), ScanRequest.all(2)).sumsFit()).isFalse();
        assertThatThrownBy(store::rows)
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll(
                        "'v'", most.multiply(BigInteger.valueOf(3)).toString(), type);
        assertThat(store.inOrder(Reading.BASE, new Filter.Comparison(0, Filter.Operator.EQUAL, 2L)))
                .containsExactly("2|5");
        store.insert(row(1, most.negate()));
        store.insert(row(1, most.negate()));
        assertThat(store.rows()).containsExactly("1|" + most, "2|5").isEqualTo(store.rows("r"));
    }

    @Test
    void aSumOutgrowsItsDeclaredType() throws IOException {
        Stores store = aggregating(SqlType.decimal(18, 2), AggregateWord.SUM);
        for (int load = 0; load < 6; load++) {
            store.insert(
                    row(1, "-9999999999999999.99"),
                    row(1, "-9999999999999999.99"),
                    row(2, null),
                    row(3, "0.05"));
        }
        List<String> expected = List.of("1|-119999999999999999.88", "2|null", "3|0.30");

        assertThat(store.rows()).isEqualTo(expected);
        store.compact();
        assertThat(store.rows()).isEqualTo(expected);
    }

    @Test
    void aPartialReadLeavesSumsUnmerged() {
        Stores store = aggregating(SqlType.INT, AggregateWord.SUM);
        store.insert(row(1, 2), row(1, 3));
        store.insert(row(1, 4));

        assertThat(store.inOrder(Reading.BASE.partial(), Filter.none()))
                .containsExactly("1|5", "1|4");
    }

    @Test
    void aPartialReadStillReplaces() {
        Stores store = aggregating(SqlType.INT, AggregateWord.REPLACE);
        store.insert(row(1, 2));
        store.insert(row(1, 4));

        assertThat(store.inOrder(Reading.BASE.partial(), Filter.none())).containsExactly("1|4");
    }

    @Test
    void aTombstoneWithASequenceValueOutlivesCompaction() throws IOException {
        Stores store =
                keyed(
                        TableModel.UNIQUE,
                        column("v", SqlType.INT, null).notNull(),
                        Map.of("function_column.sequence_type", "INT"));
        LoadOptions withSequence = STRICT.withColumns(List.of("k", "v", TableDefinition.SEQUENCE));
        Fixtures.insert(store.warehouse, withSequence, List.of(row(1, 10, 5), row(2, 20, null)));
        Load.deleting(store.warehouse, T, store.table.snapshot(), STRICT)
                .insert(List.of(row(1, 5), row(2, null)));
        store.compact();
        assertThat(store.table.snapshot().rowCount()).isEqualTo(1);

        Fixtures.insert(store.warehouse, withSequence, List.of(row(1, 11, 4), row(2, 21, null)));
        assertThat(store.rows()).containsExactly("2|21");
        Fixtures.insert(store.warehouse, withSequence, List.of(row(1, 12, 5)));
        assertThat(store.rows()).containsExactly("1|12", "2|21");
        assertThatThrownBy(() -> store.insert(row(1, 13)))
                .hasMessageContaining("need to specify the sequence column");
    }

    @Test
    void moreRunsThanCanBeOpenMergeInOrder() throws IOException {
        Stores store = keyed(TableModel.UNIQUE, column("v", SqlType.INT, null), Map.of());
        List<List<Object>> rows =
                IntStream.range(0, 600)
                        .mapToObj(at -> row(at % 2 == 0 ? -1 : at / 10, at))
                        .toList();
        Load load = store.begin();
        LoadCommit.commit(
                store.warehouse, load.plan(), 1, List.of(Stores.write(load, 0, 1, 2, rows)));

        assertThat(store.table.snapshot().files()).hasSize(300);
        assertThat(store.inOrder(Reading.BASE, Filter.none()))
                .isEqualTo(
                        IntStream.range(-1, 60)
                                .mapToObj(key -> key + "|" + (key < 0 ? 598 : key * 10 + 9))
                                .toList());
    }

    @Test
    void filesThatShareNoKeyAreReadApart() {
        Stores store = aggregating(SqlType.INT, AggregateWord.SUM);
        store.insert(row(1, 1), row(3, 1));
        store.insert(row(7, 1), row(9, 1));
        store.insert(row(3, 1), row(5, 1));

        assertThat(TableScan.plan(store.table.snapshot(), ScanRequest.all(2)).scan().splits(1))
                .extracting(Split::rows)
                .containsExactly(4L, 2L);
        assertThat(store.rows()).containsExactly("1|1", "3|2", "5|1", "7|1", "9|1");
    }

    @Test
    void hugeBitmapsComeInSmallBlocks() throws IOException {
        Stores store = aggregating(SqlType.BITMAP, AggregateWord.BITMAP_UNION);
        List<Bitmap64> halves =
                LongStream.of(0, 1)
                        .mapToObj(
                                first ->
                                        Bitmap64.of(
                                                LongStream.range(0, 200_000)
                                                        .map(at -> at * 32 + first)
                                                        .toArray()))
                        .toList();
        for (Bitmap64 half : halves) {
            Fixtures.insert(
                    store.warehouse,
                    IntStream.range(0, 30).mapToObj(key -> row(key, half)).toList());
        }
        for (int round = 0; round < 2; round++) {
            List<Bitmap64> found = new ArrayList<>();
            try (BlockReader reader =
                    new Chain(
                            TableScan.plan(store.table.snapshot(), ScanRequest.all(2))
                                    .scan()
                                    .splits(2))) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    BytesColumn bitmaps = (BytesColumn) block.column(1);
                    assertThat(block.rows() * (long) bitmaps.length(0))
                            .isLessThan(2 * Blocks.MAX_BYTES);
                    IntStream.range(0, block.rows())
                            .forEach(
                                    at ->
                                            found.add(
                                                    Bitmap64.read(
                                                            bitmaps.data(),
                                                            bitmaps.start(at),
                                                            bitmaps.length(at))));
                }
            }
            assertThat(found).hasSize(30).containsOnly(halves.get(0).or(halves.get(1)));
            store.compact();
        }
    }

    @Test
    void aBitmapColumnTakesOnlyBitmaps() {
        Stores store = aggregating(SqlType.BITMAP, AggregateWord.BITMAP_UNION);

        assertThatThrownBy(() -> store.insert(row(1, 7)))
                .hasMessageContainingAll("'7' is not a bitmap", "to_bitmap");
        assertThatThrownBy(() -> store.insert(row(1, new byte[] {2, 1})))
                .hasMessageContaining("is not a bitmap");
        assertThatThrownBy(() -> store.insert(row(1, new Hll())))
                .hasMessageContaining(
                        "'v' is of type bitmap, so it cannot take a value of type hll");
        Fixtures.insert(store.warehouse, STRICT.withColumns(List.of("k")), List.of(row(1)));
        assertThat(store.rows()).containsExactly("1|0x00");
    }

    @Test
    void aViewCountsAndCollectsAcrossBuckets() {
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(SqlType.INT, SqlType.INT)
                                .distribution(Distribution.hash(List.of("b"), 4)));
        TableDefinition table = store.table.snapshot().definition();
        List<IndexColumn> columns =
                List.of(
                        IndexColumn.of("a", table.storedColumn("a"), null),
                        IndexColumn.countOfRows("rows"),
                        IndexColumn.of("values", table.storedColumn("b"), AggregateWord.COUNT),
                        IndexColumn.of("set", table.storedColumn("b"), AggregateWord.BITMAP_OF));
        store.insert(row(1, 7), row(1, null), row(1, 7));
        store.beginIndex(
                        IndexDefinition.view(
                                table, "v", columns, 1, true, null, List.of(), "", ZoneOffset.UTC))
                .run();
        store.insert(row(1, -2), row(1, 7));

        assertThat(store.rows("v")).containsExactly("1|5|4|0x0107000000");
    }
}
