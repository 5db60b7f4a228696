package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.insert;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.io.Location;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadResult;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LoadTest {
    @TempDir Path directory;
    private Warehouse warehouse;

    @BeforeEach
    void open() {
        Clock clock = Clock.fixed(Instant.parse("2031-05-06T23:08:09.25Z"), ZoneOffset.UTC);
        warehouse = new Warehouse(Location.local(directory), clock);
    }

    static Stream<List<Object>> conversions() {
        return Stream.of(
                row(SqlType.TINYINT, " -128 ", "-128"),
                row(SqlType.TINYINT, 128, "is out of range for tinyint"),
                row(SqlType.INT, new BigDecimal("2.5"), "3"),
                row(SqlType.INT, "2.0", "2"),
                row(SqlType.INT, "2.5", "is not a whole number"),
                row(SqlType.INT, "", "is not a number"),
                row(SqlType.BIGINT, "9223372036854775808", "is out of range for bigint"),
                row(SqlType.BIGINT, 1e19, "is out of range for bigint"),
                row(SqlType.BIGINT, "1e9999", "is out of range for bigint"),
                row(SqlType.BOOLEAN, "TRUE", "1"),
                row(SqlType.BOOLEAN, 2, "is not true, false, 1 or 0"),
                row(SqlType.FLOAT, 1e39, "is out of range for float"),
                row(SqlType.DOUBLE, "1e999", "is out of range for double"),
                row(SqlType.decimal(4, 2), "-99.994", "-99.99"),
                row(SqlType.decimal(4, 2), "99.995", "is out of range for decimal(4,2)"),
                row(SqlType.decimal(38, 0), "9".repeat(38), "9".repeat(38)),
                row(SqlType.decimal(20, 0), "1e20", "is out of range for decimal(20,0)"),
                row(SqlType.DATE, 20310203, "2031-02-03"),
                row(SqlType.DATE, "2031-02-29", "is not a valid date"),
                row(SqlType.DATE, "01/02/03", "is not a valid date"),
                row(SqlType.datetime(1), "2031-02-03T04:05:06.75", "2031-02-03 04:05:06.8"),
                row(SqlType.datetime(0), "9999-12-31 23:59:59.5", "is out of range for datetime"),
                row(SqlType.time(0), "4:05", "04:05:00"),
                row(SqlType.time(0), "25:00:00", "is not a time of day"),
                row(SqlType.varchar(2), "北😀", "北😀"),
                row(SqlType.varchar(2), "abc", "is too long for varchar(2)"),
                row(SqlType.varbinary(2), "北", "is too long for varbinary(2)"),
                row(SqlType.STRING, new byte[] {-1}, "is not UTF-8 text"));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void aValueFitsOrIsNamed(List<Object> example) {
        warehouse.createTable(T, table((SqlType) example.get(0)).build());
        List<List<Object>> values = List.of(row((Object) null), row(example.get(1)));
        String expected = (String) example.get(2);
        if (expected.startsWith("is ")) {
            assertThatThrownBy(() -> insert(warehouse, values))
                    .isInstanceOf(UserError.class)
                    .hasMessageStartingWith("Row 2: in column 'a', '")
                    .hasMessageContaining(expected);
            assertThat(rows(warehouse)).isEmpty();
        } else {
            insert(warehouse, values);
            assertThat(rows(warehouse)).containsExactly("null", expected);
        }
    }

    @Test
    void omittedColumnsGetTheirDefaults() {
        List<ColumnDefinition> columns =
                List.of(
                        ColumnDefinition.of("id", SqlType.INT).notNull(),
                        ColumnDefinition.of("n", SqlType.INT)
                                .withDefault(DefaultValue.literal("7")),
                        ColumnDefinition.of("at", SqlType.datetime(2))
                                .withDefault(DefaultValue.CURRENT_TIMESTAMP),
                        ColumnDefinition.of("day", SqlType.DATE)
                                .withDefault(DefaultValue.CURRENT_DATE),
                        ColumnDefinition.of("note", SqlType.STRING));
        warehouse.createTable(T, TableDefinition.builder(columns).build());
        LoadOptions inTokyo = LoadOptions.strict(ZoneId.of("Asia/Tokyo"));

        insert(
                warehouse,
                inTokyo.withColumns(List.of("N", "id")),
                List.of(row(Load.DEFAULT, 1), row(null, 2)));

        assertThat(rows(warehouse))
                .containsExactly(
                        "1|7|2031-05-07 08:08:09.25|2031-05-07|null",
                        "2|null|2031-05-07 08:08:09.25|2031-05-07|null");
        assertThatThrownBy(
                        () -> insert(warehouse, STRICT.withColumns(List.of("n")), List.of(row(1))))
                .hasMessageContaining("'id' is NOT NULL and has no default");
        assertThatThrownBy(
                        () ->
                                insert(
                                        warehouse,
                                        STRICT.withColumns(List.of("id")),
                                        List.of(row((Object) null))))
                .hasMessageStartingWith("Row 1: column 'id' is NOT NULL, but its value is NULL.");
    }

    @Test
    void aToleranceSkipsCountsAndKeepsBadRows() throws IOException {
        warehouse.createTable(T, table(SqlType.INT, SqlType.STRING).build());
        LoadOptions half = new LoadOptions(List.of(), false, 0.5, ZoneOffset.UTC);

        LoadResult result = insert(warehouse, half, List.of(row(1, "a"), row("x", "b")));

        assertThat(List.of(result.rows(), result.skipped())).containsExactly(1L, 1L);
        try (Stream<Path> files = Files.list(Path.of(result.skippedRowsPath()))) {
            assertThat(files.toList().get(0))
                    .content()
                    .contains("Row 2", "'x' is not a number", "\"b\"");
        }
        assertThatThrownBy(
                        () ->
                                insert(
                                        warehouse,
                                        half,
                                        List.of(row(2, "a"), row("y", "b"), row("z", "c"))))
                .hasMessageContainingAll("2 of 3 rows do not fit", "Row 2: in column 'a', 'y'");
        assertThat(rows(warehouse)).containsExactly("1|a");
    }

    @Test
    void aReplayIsRecognisedLongAfterItsCommit() throws IOException {
        warehouse.createTable(T, table(SqlType.BIGINT).build());
        try (Load load = Load.into(warehouse, T, STRICT)) {
            LoadPart part = write(load, 1 << 20, 3);
            LoadCommit.commit(warehouse, load.plan(), 1, List.of(part));
            IntStream.range(0, 70).forEach(other -> insert(warehouse, List.of(row(-1))));

            LoadCommit.commit(warehouse, load.plan(), 1, List.of(part));
            LoadCommit.commit(warehouse, load.plan(), 1, List.of(write(load, 1 << 20, 3)));
            assertThat(rows(warehouse)).hasSize(73);

            LoadCommit.commit(warehouse, load.plan(), 2, List.of(write(load, 1 << 20, 2)));
            assertThat(load.result().rows()).isEqualTo(5);
        }
    }

    @Test
    void littleMemoryGivesMoreFilesEachSortedByTheKey() throws IOException {
        warehouse.createTable(
                T,
                table(SqlType.BIGINT)
                        .distribution(Distribution.hash(List.of("a"), 3))
                        .properties(Map.of("disable_auto_compaction", "true"))
                        .build());
        try (Load load = Load.into(warehouse, T, STRICT)) {
            LoadCommit.commit(warehouse, load.plan(), 1, List.of(write(load, 10_000, 20_000)));
        }
        TableSnapshot snapshot = warehouse.table(T).snapshot();
        List<Long> values = rows(snapshot).stream().map(Long::valueOf).toList();

        assertThat(values).hasSize(20_000).doesNotHaveDuplicates();
        assertThat(snapshot.files()).hasSizeGreaterThan(10);
        int start = 0;
        for (DataFile file : snapshot.files()) {
            assertThat(values.subList(start, start + (int) file.rows())).isSorted();
            start += (int) file.rows();
        }
    }

    /** Writes distinct numbers in descending order. */
    private static LoadPart write(Load load, long memory, int count) throws IOException {
        try (LoadWriter writer = new LoadWriter(load.plan(), List.of(SqlType.BIGINT), 0, memory)) {
            for (int from = 0; from < count; from += 500) {
                long[] values =
                        LongStream.range(from, Math.min(count, from + 500))
                                .map(n -> count - n)
                                .toArray();
                writer.write(new Block(values.length, new LongColumn(values, null)));
            }
            return writer.finishPart();
        }
    }
}
