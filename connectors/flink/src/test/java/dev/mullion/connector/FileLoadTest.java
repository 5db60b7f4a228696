package dev.mullion.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connector.file.FileLoad;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadResult;
import dev.mullion.store.table.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileLoadTest {
    private static final TableName NAME = new TableName("default", "orders");
    private static final LoadOptions STRICT = LoadOptions.strict(ZoneOffset.UTC);

    @TempDir Path directory;
    private Warehouse warehouse;

    @BeforeEach
    void createTable() {
        warehouse = Warehouse.open(directory.resolve("warehouse").toString());
        List<ColumnDefinition> columns =
                List.of(
                        ColumnDefinition.of("order_id", SqlType.INT).notNull(),
                        ColumnDefinition.of("zip", SqlType.varchar(5)),
                        ColumnDefinition.of("qty", SqlType.INT)
                                .withDefault(DefaultValue.literal("1")));
        warehouse.createTable(NAME, TableDefinition.builder(columns).build());
    }

    @Test
    void columnsMatchByNameAndAbsentOnesGetTheirDefaults() throws Exception {
        load("a.csv", "ZIP;Order ID\n00501;1\n", STRICT);
        load(
                "a.jsonl",
                "{\"order_id\":\"2\",\"qty\":null}\n{\"order_id\":3,\"zip\":12345}",
                STRICT);

        assertThat(Scans.rows(warehouse, NAME))
                .containsExactly("1|00501|1", "2|null|null", "3|12345|1");
    }

    @Test
    void ofTwoLoadsThatCreateATableOnlyOneHasAResult() throws Exception {
        TableName fresh = new TableName("default", "fresh");
        Path file = Files.writeString(directory.resolve("a.csv"), "n\n1\n");
        LoadOptions labelled = STRICT.withLabel("monday");
        FileLoad late =
                FileLoad.prepare(warehouse, fresh, List.of(file.toString()), Map.of(), labelled);
        load(fresh, file, labelled);

        try (Load load = late.load()) {
            assertThatThrownBy(() -> run(late))
                    .rootCause()
                    .hasMessageContaining("Label 'monday' has already been used");
            assertThatThrownBy(load::result).hasMessageContaining("already exists");
        }
        assertThat(Scans.rows(warehouse, fresh)).containsExactly("1");
    }

    @Test
    void aBadValueIsNamedByFileLineAndColumn() {
        assertThatThrownBy(() -> load("a.csv", "order_id,qty\n1,2\n\n2,many\n", STRICT))
                .rootCause()
                .hasMessageContaining(
                        "a.csv, line 4: in column 'qty', 'many' is not a number. Nothing was loaded.");
        assertThatThrownBy(() -> load("a.csv", "order_id,price\n1,2\n", STRICT))
                .hasMessageContaining("a.csv has a column 'price', which the table lacks");
        assertThatThrownBy(() -> load("a.csv", "1,00501,2\n", STRICT))
                .hasMessageContaining("looks like data");
        assertThat(Scans.rows(warehouse, NAME)).isEmpty();
    }

    @Test
    void aToleranceAlsoSkipsMalformedRecords() throws Exception {
        LoadOptions lenient = new LoadOptions(List.of(), false, 0.75, ZoneOffset.UTC);

        LoadResult result = load("a.csv", "order_id,zip\n1,a\n2\n,b\n4,toolong\n", lenient);

        assertThat(List.of(result.rows(), result.skipped())).containsExactly(1L, 3L);
        assertThatThrownBy(() -> load("a.csv", "order_id,zip\n5,a\n6,\"b\n7,c\n", lenient))
                .rootCause()
                .hasMessageContaining("line 3: a quote is never closed");
        assertThat(Scans.rows(warehouse, NAME)).containsExactly("1|a|1");
    }

    @Test
    void parquetMakesAMissingTableOrNamesItsBadRow() throws Exception {
        load("a.csv", "order_id,qty\n1,5\n2,500\n", STRICT);
        Table orders = warehouse.table(NAME);
        Path parquet =
                Path.of(
                        orders.directory()
                                .resolve(orders.snapshot().files().get(0).path())
                                .toString());
        TableName copy = new TableName("default", "copy");
        TableName narrow = new TableName("default", "narrow");
        warehouse.createTable(
                narrow,
                TableDefinition.builder(List.of(ColumnDefinition.of("c4", SqlType.TINYINT)))
                        .build());

        load(copy, parquet, STRICT);

        assertThat(Scans.rows(warehouse, copy)).containsExactly("1|null|5", "2|null|500");
        assertThatThrownBy(() -> load(narrow, parquet, STRICT.withColumns(List.of("c4"))))
                .rootCause()
                .hasMessageContaining(
                        ".parquet, row 2: in column 'c4', '500' is out of range for tinyint");
    }

    @Test
    void theLaterLineWinsWhicheverWorkerReadIt() throws Exception {
        TableName latest = new TableName("default", "latest");
        warehouse.createTable(
                latest,
                TableDefinition.builder(
                                List.of(
                                        ColumnDefinition.of("k", SqlType.INT),
                                        ColumnDefinition.of("line", SqlType.INT)))
                        .key(TableModel.UNIQUE, List.of("k"))
                        .build());
        Path parts = Files.createDirectory(directory.resolve("parts"));
        for (int part = 0; part < 4; part++) {
            Files.writeString(
                    parts.resolve(part + ".csv"),
                    IntStream.range(part * 10_000, (part + 1) * 10_000)
                            .mapToObj(
                                    line -> line % 3 + "," + line + "," + (line == 39_998 ? 1 : 0))
                            .collect(
                                    Collectors.joining(
                                            "\n", "k,line,__DORIS_DELETE_SIGN__\n", "\n")));
        }

        assertThat(load(latest, parts, STRICT).rows()).isEqualTo(40_000);
        assertThat(Scans.rows(warehouse, latest)).containsExactlyInAnyOrder("0|39999", "1|39997");
    }

    @Test
    void aBitmapColumnTakesItsBytesInHexAndNamesTheWayForIds() throws Exception {
        TableName users = new TableName("default", "users");
        warehouse.createTable(
                users,
                TableDefinition.builder(
                                List.of(
                                        ColumnDefinition.of("k", SqlType.INT),
                                        ColumnDefinition.of("ids", SqlType.BITMAP)))
                        .build());
        load(
                users,
                Files.writeString(
                        directory.resolve("a.jsonl"),
                        "{\"k\":1,\"ids\":\"0x0107000000\"}\n{\"k\":2}"),
                STRICT);

        assertThat(Scans.rows(warehouse, users)).containsExactly("1|0x0107000000", "2|0x00");
        assertThatThrownBy(
                        () ->
                                load(
                                        users,
                                        Files.writeString(
                                                directory.resolve("b.csv"), "k,ids\n1,7\n"),
                                        STRICT))
                .rootCause()
                .hasMessageContainingAll(
                        "line 2: in column 'ids', '7' is not a bitmap", "to_bitmap");
    }

    private LoadResult load(String name, String text, LoadOptions options) throws Exception {
        return load(NAME, Files.writeString(directory.resolve(name), text), options);
    }

    private LoadResult load(TableName table, Path file, LoadOptions options) throws Exception {
        FileLoad files =
                FileLoad.prepare(warehouse, table, List.of(file.toString()), Map.of(), options);
        try (Load load = files.load()) {
            run(files);
            return load.result();
        }
    }

    private static void run(FileLoad files) throws Exception {
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(2, LocalFlink.configuration());
        files.addTo(env);
        env.execute();
    }
}
