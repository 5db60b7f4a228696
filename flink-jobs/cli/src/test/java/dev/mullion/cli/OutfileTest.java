package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutfileTest {
    private static final String SHOWN =
            "SELECT hex(s), hex(t), id, b, i8, i16, i64, CAST(f AS STRING), CAST(d AS STRING), n, w, day, at, at6, tm,"
                    + " hex(bin), bitmap_to_string(bm), hll_cardinality(h) FROM %s ORDER BY id, t";

    @TempDir static Path warehouse;
    private static Session session;
    private static int copies;

    @TempDir Path folder;

    @BeforeAll
    static void fill() {
        session = Session.open(warehouse);
        session.execute("SET parallel_pipeline_task_num = 3");
        session.execute(
                """
                CREATE TABLE every (s VARCHAR(40), t STRING, id INT, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i64 BIGINT,
                  f FLOAT, d DOUBLE, n DECIMAL(6,3), w DECIMAL(38,10), day DATE, at DATETIME, at6 DATETIME(6),
                  tm TIME(3), bin BLOB, bm BITMAP, h HLL)""");
        session.execute(
                """
                INSERT INTO every VALUES
                  ('', '\\\\N', -2147483648, TRUE, -128, -32768, -9223372036854775808, 0.1, 'NaN', 1.234,
                   '-9999999999999999999999999999.9999999999', '0001-01-01', '9999-12-31 23:59:59',
                   '1969-12-31 23:59:59.999999', '23:59:59.999', X'00FF0A22', bitmap_from_string('1,5000000000'), hll_hash('a')),
                  (NULL, 'NULL', 2147483647, FALSE, 127, 32767, 9223372036854775807, 3.4e38, '-Infinity', -999.999,
                   '0.0000000001', '2031-02-03', '2031-02-03 00:00:00', '2031-02-03 04:05:06.000007', '00:00:00',
                   X'', bitmap_empty(), hll_empty())""");
        session.execute(
                """
                INSERT INTO every (id, s, t, d) VALUES (NULL, NULL, NULL, NULL), (1, 'a,b;c|d\\te', '"', 4.9e-324),
                  (2, 'one\\ntwo\\r\\nthree\\r', 'back\\\\slash\\\\', 1.7976931348623157e308), (3, ' both ', ' ', 0.30000000000000004),
                  (4, '李雷 👨‍🎨', '\\0', 1e21), (5, '=1+1', '''x', 1.234), (6, '0x41', '007', NULL), (7, 'Total', '1,5', NULL)""");
    }

    @AfterAll
    static void close() {
        session.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '~',
            quoteCharacter = '`',
            value = {
                "a.csv ~ ~",
                "a.tsv.gz ~ ~",
                "a.parquet ~ ~",
                "a.txt ~ FORMAT AS CSV ~ --format=csv",
                "a.csv ~ FORMAT AS CSV_WITH_NAMES PROPERTIES ('column_separator' = ';', 'line_delimiter' = '\\r\\n') ~",
                "a.csv ~ PROPERTIES ('for_spreadsheet' = 'true') ~ -ofor_spreadsheet=true"
            })
    void everyTypeLoadsBackUnchanged(String name, String clauses, String option) {
        Path file = export("SELECT * FROM every ORDER BY id", name, clauses == null ? "" : clauses);
        String copy = emptyCopy("every");
        load(copy, file, option);
        assertThat(shown(copy)).isEqualTo(shown("every")).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' LINES TERMINATED BY '\\r\\n'",
                "FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '\"'",
                "FIELDS TERMINATED BY '--' ESCAPED BY '!' LINES STARTING BY '>' TERMINATED BY ' :'"
            })
    void loadDataReadsWhatTheSameClausesWrote(String clauses) {
        Path file = folder.resolve("a.txt");
        assertThat(
                        session.execute(
                                        "SELECT * INTO OUTFILE '%s' %s FROM every"
                                                .formatted(file, clauses))
                                .affected())
                .isEqualTo(10);
        String copy = emptyCopy("every");
        session.execute(
                "LOAD DATA LOCAL INFILE '%s' INTO TABLE %s %s".formatted(file, copy, clauses));
        assertThat(shown(copy)).isEqualTo(shown("every"));
    }

    @Test
    void aLargeExportCanBeRepeated() {
        for (String name : List.of("first.parquet", "second.parquet")) {
            Path file = export("SELECT number FROM numbers('number' = '900000')", name, "");

            assertThat(
                            rows("SELECT count(DISTINCT number), max(number) FROM local('file_path' = '%s', 'format' = 'parquet')"
                                            .formatted(file))
                                    .toString())
                    .isEqualTo("[[900000, 899999]]");
        }
    }

    @Test
    void aSeparatorMustBeText() {
        assertThatThrownBy(
                        () ->
                                session.execute(
                                        "SELECT 1 INTO OUTFILE '%s' FIELDS TERMINATED BY 0xFE"
                                                .formatted(folder.resolve("a.txt"))))
                .hasMessageContaining("0xFE is not text in UTF-8");
    }

    @Test
    void rowsOfEmptyStringsAreRows() {
        session.execute("CREATE TABLE blanks (a STRING, b STRING)");
        session.execute("INSERT INTO blanks VALUES ('', ''), (' ', ' '), (NULL, NULL)");
        String copy = emptyCopy("blanks");
        load(copy, export("SELECT * FROM blanks", "a.csv", ""), null);
        assertThat(rows("SELECT * FROM " + copy + " ORDER BY a").toString())
                .isEqualTo("[[null, null], [, ], [ ,  ]]");
    }

    @Test
    void parquetKeepsItsTypesForANewTableAndForDuckDb() throws SQLException {
        Path file = export("SELECT * FROM every", "a.parquet", "");
        load("fresh", file, null);
        assertThat(shown("fresh")).isEqualTo(shown("every"));
        assertThat(rows("DESC fresh").stream().map(row -> row.get(1)).skip(1))
                .isEqualTo(rows("DESC every").stream().map(row -> row.get(1)).skip(1).toList());
        assertThat(
                        duckDb(
                                "SELECT concat_ws(' ', b, i8, i16, id, f, d, n, w, tm, typeof(f), typeof(i8), typeof(n)) FROM '%s' WHERE i8 < 0 AND b"
                                        .formatted(file)))
                .isEqualTo(
                        "true -128 -32768 -2147483648 0.1 nan 1.234 -9999999999999999999999999999.9999999999"
                                + " 23:59:59.999 FLOAT TINYINT DECIMAL(6,3)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv.gz", "a.parquet"})
    void theWorkersPartsMakeOneFile(String name) throws SQLException {
        Path file =
                export(
                        "SELECT CAST(number AS INT) * 7000 AS i, number % 3 = 0 AS b, concat('k', number % 10) AS k,"
                                + " CAST(number AS FLOAT) AS f FROM numbers('number' = '300000')",
                        name, "");
        assertThat(
                        duckDb(
                                "SELECT concat_ws(' ', sum(i) // 7000, sum(b::INT), count(DISTINCT k), max(f)::INT) FROM '%s'"
                                        .formatted(file)))
                .isEqualTo("44999850000 100000 10 299999");
        assertThat(
                        rows(
                                "SELECT count(*) FROM local('file_path' = '%s') WHERE f >= 299990"
                                        .formatted(file)))
                .containsExactly(List.of(10L));
    }

    @Test
    void orderByIsKept() throws IOException {
        Path file =
                export(
                        "SELECT number FROM numbers('number' = '50000') ORDER BY -number",
                        "a.csv",
                        "FORMAT AS CSV");
        assertThat(Files.readAllLines(file))
                .isEqualTo(LongStream.range(0, 50_000).mapToObj(at -> "" + (49_999 - at)).toList());
    }

    @Test
    void dorisNamesTheFileAfterAPrefix() throws IOException {
        Result result =
                session.execute(
                        "SELECT 1, 'a b', NULL INTO OUTFILE \"file://%s/result_\" FORMAT AS CSV"
                                .formatted(folder));
        Path file = files().get(0);
        assertThat(file.getFileName().toString()).matches("result_.+_0\\.csv");
        assertThat(file).hasContent("1\ta b\t\\N\n");
        assertThat(result.columns()).containsExactly("FileNumber", "TotalRows", "FileSize", "URL");
        assertThat(result.rows()).containsExactly(List.of(1L, 1L, 9L, "file://" + file));
    }

    @Test
    void aSpreadsheetGetsNoFormulas() {
        assertThat(
                        export(
                                "SELECT '=A1' AS `@x`, -1 AS n, '-1' AS n",
                                "a.csv",
                                "PROPERTIES ('for_spreadsheet' = 'true')"))
                .content(StandardCharsets.UTF_8)
                .isEqualTo("\uFEFF\"'@x\",n,n_2\n\"'=A1\",-1,\"'-1\"\n");
    }

    @Test
    void noFileIsOverwrittenOrLeftUnfinished() throws IOException {
        Path taken =
                export(
                        "SELECT id FROM every WHERE FALSE UNION ALL SELECT id FROM every WHERE id = 99",
                        "a.csv",
                        "");
        assertThatThrownBy(() -> export("SELECT 1", "a.csv", ""))
                .hasMessageContaining("a.csv' already exists");
        assertThatThrownBy(
                        () ->
                                export(
                                        "SELECT 9223372036854675807 + number FROM numbers('number' = '200000')",
                                        "b.csv",
                                        ""))
                .hasMessageContaining("BIGINT");
        assertThatThrownBy(() -> export("SELECT 'a\\tb'", "c.txt", "FIELDS ESCAPED BY ''"))
                .hasMessageContaining("would not read back");
        assertThat(files()).containsExactly(taken);
        assertThat(taken).hasContent("id\n");
    }

    private Path export(String query, String name, String clauses) {
        Path file = folder.resolve(name);
        session.execute("%s INTO OUTFILE '%s' %s".formatted(query, file, clauses));
        return file;
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static String emptyCopy(String table) {
        String copy = "copy" + copies++;
        session.execute("CREATE TABLE %s LIKE %s".formatted(copy, table));
        return copy;
    }

    private static void load(String table, Path file, String option) {
        String[] arguments =
                Stream.concat(
                                Stream.of("load", "--warehouse=" + warehouse, table, "" + file),
                                Stream.ofNullable(option))
                        .toArray(String[]::new);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.run(arguments, InputStream.nullInputStream(), out, out, false);
        assertThat(out.toString(StandardCharsets.UTF_8)).doesNotContainIgnoringCase("warning");
        assertThat(status).as("%s", out).isZero();
    }

    private static List<List<Object>> shown(String table) {
        return rows(SHOWN.formatted(table));
    }

    private static List<List<Object>> rows(String query) {
        return session.execute(query).rows();
    }

    private static String duckDb(String query) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                var statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}
