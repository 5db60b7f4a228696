package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.insert;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.text.NumberText;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.RowKeyExtractor;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.utils.InternalRowUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What we write, we and two other readers must read the same. */
class StoredFormatTest {
    private static final List<SqlType> TYPES =
            List.of(
                    SqlType.INT,
                    SqlType.BIGINT,
                    SqlType.BOOLEAN,
                    SqlType.DOUBLE,
                    SqlType.decimal(9, 2),
                    SqlType.decimal(38, 5),
                    SqlType.DATE,
                    SqlType.datetime(6),
                    SqlType.STRING);

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({
        "1, 1, a",
        "2, 7, f",
        "3, 129, g",
        "4, 514, h",
        "5, 3000, i",
        "6, 8193, e",
        "7, 20000, b",
        "8, 30000, c"
    })
    void randomRowsReadBack(long seed, int count, String bucketColumn) throws Exception {
        Warehouse warehouse = Warehouse.open(directory.toString());
        Distribution distribution = Distribution.hash(List.of(bucketColumn), seed == 6 ? 1 : 3);
        warehouse.createTable(
                T, table(TYPES.toArray(SqlType[]::new)).distribution(distribution).build());
        List<List<Object>> values = RandomValues.generate(new Random(seed), TYPES, count);
        insert(warehouse, values);
        List<String> expected =
                values.stream()
                        .map(
                                row ->
                                        row.stream()
                                                .map(String::valueOf)
                                                .collect(Collectors.joining("|")))
                        .sorted()
                        .toList();
        Table table = Warehouse.open(directory.toString()).table(T);

        assertThat(rows(table.snapshot()).stream().sorted().toList()).isEqualTo(expected);
        assertThat(readWithDuckDb(table)).isEqualTo(expected);
        assertThat(readWithPaimon(table)).isEqualTo(expected);
    }

    @Test
    void paimonFindsEachKeyInTheBucketWhereWePutIt() throws IOException {
        Warehouse warehouse = Warehouse.open(directory.toString());
        List<String> key = List.of("a", "b", "e", "f", "g", "h", "i");
        warehouse.createTable(
                T,
                table(TYPES.toArray(SqlType[]::new))
                        .distribution(Distribution.hash(key, 16))
                        .build());
        for (long seed = 0; seed < 5; seed++) {
            insert(warehouse, RandomValues.generate(new Random(seed), TYPES, 20));
        }
        FileStoreTable paimon = paimon(warehouse.table(T));
        RowKeyExtractor buckets = paimon.createRowKeyExtractor();
        List<Integer> misplacements = new ArrayList<>();
        for (DataSplit split : paimon.newSnapshotReader().read().dataSplits()) {
            paimon.newRead()
                    .createReader(split)
                    .forEachRemaining(
                            row -> {
                                buckets.setRecord(row);
                                misplacements.add(buckets.bucket() - split.bucket());
                            });
        }
        assertThat(misplacements).hasSize(100).containsOnly(0);
    }

    @Test
    void paimonFollowsOverwritesOfARandomlyDistributedTable() throws IOException {
        Warehouse warehouse = Warehouse.open(directory.toString());
        warehouse.createTable(T, table(SqlType.INT).build());
        insert(warehouse, List.of(row(1)));
        insert(warehouse, OVERWRITE, List.of(row(2)));
        insert(warehouse, List.of(row(3)));

        assertThat(readWithPaimon(warehouse.table(T))).containsExactly("2", "3");
    }

    private static List<String> readWithDuckDb(Table table) throws SQLException {
        String files =
                table.snapshot().files().stream()
                        .map(file -> "'" + table.directory().resolve(file.path()) + "'")
                        .collect(Collectors.joining(","));
        return DuckDb.query(
                        "SELECT c2, c3, c4, regexp_replace(c5::text, '\\.0$', ''), c6::text, c7::text, c8::text,"
                                + " strftime(c9, '%Y-%m-%d %H:%M:%S.%f'), c10 FROM read_parquet(["
                                + files
                                + "])")
                .stream()
                .sorted()
                .toList();
    }

    private static List<String> readWithPaimon(Table table) throws IOException {
        FileStoreTable paimon = paimon(table);
        InternalRow.FieldGetter[] getters =
                InternalRowUtils.createFieldGetters(paimon.rowType().getFieldTypes());
        List<String> found = new ArrayList<>();
        ReadBuilder reader = paimon.newReadBuilder();
        reader.newRead()
                .createReader(reader.newScan().plan())
                .forEachRemaining(
                        row ->
                                found.add(
                                        Arrays.stream(getters)
                                                .skip(2)
                                                .map(getter -> text(getter.getFieldOrNull(row)))
                                                .collect(Collectors.joining("|"))));
        return found.stream().sorted().toList();
    }

    private static FileStoreTable paimon(Table table) {
        return FileStoreTableFactory.create(LocalFileIO.create(), table.directory().path());
    }

    private static String text(Object value) {
        if (value instanceof Integer days) {
            return TimeText.formatDate(days);
        } else if (value instanceof Timestamp time) {
            return TimeText.formatDateTime(time.toMicros(), 6);
        }
        return value instanceof Double number ? NumberText.format(number) : String.valueOf(value);
    }
}
