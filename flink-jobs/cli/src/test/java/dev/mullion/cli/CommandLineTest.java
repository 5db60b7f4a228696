package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    private static final String VALUES =
            "SELECT 'a,\"b' AS x, '' AS x, NULL AS n, 'l1\\nl2' AS l, 9007199254740993 AS big, 1.50 AS d";

    @TempDir Path folder;

    private record Run(int status, String out, String err) {
        List<String> jsonLines() {
            return out.lines()
                    .map(line -> line.replaceFirst(",\"seconds\":[0-9.]+}$", "}"))
                    .toList();
        }
    }

    @Test
    void jsonHasOneLineForEachStatement() {
        Run run =
                sql(
                        "CREATE TABLE t (a INT, d DATETIME(2)); INSERT INTO t VALUES (1, '2031-01-02 03:04:05.6'), (NULL, NULL);\n"
                                + "  SELECT nope FROM t; SELECT * FROM t ORDER BY a DESC\\G "
                                + VALUES,
                        "--format=json",
                        "--force");
        assertThat(run.status()).isEqualTo(1);
        List<String> lines = new ArrayList<>(run.jsonLines());
        assertThat(lines.remove(2))
                .startsWith("{\"error\":\"At line 2, column 10: ")
                .contains("nope");
        assertThat(lines)
                .containsExactly(
                        "{\"affected\":0}",
                        "{\"affected\":2}",
                        "{\"columns\":[\"a\",\"d\"],\"rows\":[[1,\"2031-01-02 03:04:05.60\"],[null,null]]}",
                        "{\"columns\":[\"x\",\"x\",\"n\",\"l\",\"big\",\"d\"],\"rows\":[[\"a,\\\"b\",\"\",null,\"l1\\nl2\",9007199254740993,1.50]]}");
    }

    @Test
    void aQueryThatFailsMidwayStillHasOneJsonLine() {
        Run run =
                sql(
                        "SET parallel_pipeline_task_num = 1; SELECT number, 9223372036854275807 + number FROM numbers('number' = '600000'); SELECT 1",
                        "--format=json",
                        "--force");
        assertThat(run.jsonLines()).hasSize(3);
        assertThat(run.jsonLines().get(1))
                .startsWith("{\"columns\":")
                .contains("]],\"error\":\"")
                .endsWith("\"}");
    }

    @Test
    void theFirstErrorStopsAScript() {
        Run run = sql("SELECT 1 AS a;\nSELEC 2;\nSELECT 3", "--format=csv");
        assertThat(run)
                .isEqualTo(
                        new Run(
                                1,
                                "a\n1\n",
                                "ERROR: At line 2, column 1: Syntax error near 'SELEC'. Did you mean SELECT?\n"));
    }

    @Test
    void csvAndTsvKeepEveryValueApart() {
        assertThat(sql(VALUES, "--format=csv").out())
                .isEqualTo("x,x,n,l,big,d\n\"a,\"\"b\",\"\",,\"l1\nl2\",9007199254740993,1.50\n");
        assertThat(sql(VALUES, "--format=tsv").out())
                .isEqualTo("x\tx\tn\tl\tbig\td\na,\"b\t\tNULL\tl1\\nl2\t9007199254740993\t1.50\n");
    }

    @Test
    void tablesAlignWideCharacters() {
        assertThat(
                        sql("SELECT '北京' AS city, 5 AS count UNION ALL SELECT 'Zoë', 12345 ORDER BY 2; SELECT 1 AS a, NULL AS bb\\G")
                                .out())
                .isEqualTo(
                        """
                        +------+-------+
                        | city | count |
                        +------+-------+
                        | 北京 |     5 |
                        | Zoë  | 12345 |
                        +------+-------+
                        *************************** 1. row ***************************
                         a: 1
                        bb: NULL
                        """);
    }

    @Test
    void scriptsComeFromStandardInputInUtf8() {
        assertThat(run("SELECT 'é' AS e".getBytes(UTF_8), "sql", "--format=csv"))
                .isEqualTo(new Run(0, "e\né\n", ""));
        assertThat(run(new byte[] {'\'', (byte) 0xE9, '\''}, "sql").err())
                .contains("not valid UTF-8");
    }

    @Test
    void wrongArgumentsAreExplained() {
        assertThat(run(new byte[0], "sql", "-f", "missing.sql"))
                .isEqualTo(
                        new Run(
                                1,
                                "",
                                "ERROR: Cannot read the script 'missing.sql'. Check its path.\n"));
        Run both = run(new byte[0], "sql", "-f", "a.sql", "-e", "SELECT 1");
        assertThat(both.status()).isEqualTo(2);
        assertThat(both.err()).contains("mutually exclusive");
    }

    @Test
    void loadCreatesAMissingTableAndThenAppends() throws IOException {
        Path file = Files.writeString(folder.resolve("pets.csv"), "name,age\nRex,3\nTom,\n");
        Path bad = Files.writeString(folder.resolve("bad.csv"), "name,age\nKit,1\nSam,old\n");
        Run first = run(new byte[0], "load", "pets", file.toString());
        assertThat(first.err()).contains("the new table default.pets");
        assertThat(first.out()).startsWith("Loaded 2 rows into default.pets");
        assertThat(run(new byte[0], "load", "default.pets", file.toString()).status()).isZero();
        Run failed = run(new byte[0], "load", "pets", bad.toString());
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("age", "old").doesNotContain("Exception");
        assertThat(sql("SELECT count(*) AS n, sum(age) AS s FROM pets", "--format=csv").out())
                .isEqualTo("n,s\n4,6\n");
    }

    @Test
    void racingLoadsOfOneLabelCreateAndFillATableOnce() throws IOException {
        String[] load = {
            "load",
            "--label=monday",
            "pets",
            Files.writeString(folder.resolve("pets.csv"), "name,age\nRex,3\n").toString()
        };
        sql("SELECT 1");
        var rival = CompletableFuture.supplyAsync(() -> run(new byte[0], load));
        List<Run> runs = List.of(run(new byte[0], load), rival.join(), run(new byte[0], load));
        assertThat(runs)
                .filteredOn(run -> run.status() != 0)
                .hasSize(2)
                .allSatisfy(
                        run ->
                                assertThat(run.err())
                                        .containsPattern(
                                                "Label 'monday' has already been used|already exists"));
        assertThat(sql("SELECT count(*) AS n FROM pets", "--format=csv").out()).isEqualTo("n\n1\n");
    }

    @Test
    void loadNamesTheColumnsThatHaveNoPartner() throws IOException {
        sql("CREATE TABLE pets (name STRING, age INT)");
        Path more = Files.writeString(folder.resolve("a.csv"), "Age,owner,Name\n3,Ann,Rex\n");
        Path misspelt = Files.writeString(folder.resolve("b.csv"), "name,aeg\nTom,4\n");
        assertThat(run(new byte[0], "load", "pets", more.toString()).err())
                .contains("left out: owner.");
        assertThat(run(new byte[0], "load", "pets", misspelt.toString()).err())
                .contains("'aeg', which the table lacks");
        assertThat(sql("SELECT * FROM pets", "--format=csv").out()).isEqualTo("name,age\nRex,3\n");
    }

    @Test
    void aQueryWarnsOfHowItsFileIsRead() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "age\n3\n4\nn/a\n");
        assertThat(sql("SELECT * FROM local('file_path' = '%s')".formatted(file)).err())
                .contains("Column 'age' is text, because 'n/a' is no number");
    }

    @Test
    void csvLoadsBackAsItWas() {
        sql(
                """
    CREATE TABLE t (n INT, s STRING, b BLOB);
    INSERT INTO t VALUES (1, '', x''), (2, '0x41', x'00FF'), (3, NULL, NULL), ();
    CREATE TABLE copy LIKE t""");
        String csv = sql("SELECT * FROM t ORDER BY n", "--format=csv").out();

        Run load =
                run(
                        csv.getBytes(UTF_8),
                        "load",
                        "--format=csv_with_names",
                        "-o",
                        "keep_empty_rows=true",
                        "copy",
                        "-");
        assertThat(load.out()).startsWith("Loaded 4 rows");
        assertThat(sql("SELECT * FROM copy ORDER BY n", "--format=csv").out()).isEqualTo(csv);
    }

    @Test
    void loadSaysWhatItPassesOver() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "Pets\nname,age\nRex,3\n,\n\n");

        Run load = run(new byte[0], "load", "`a.b`", file.toString());
        assertThat(load.err()).contains("the rows start at line 3", "Empty rows passed over: 1.");
        assertThat(load.out()).startsWith("Loaded 1 row into default.a.b");
    }

    @Test
    void loadSaysWhenItCutsNanoseconds() throws SQLException {
        Path file = folder.resolve("a.parquet");
        try (var duck = DriverManager.getConnection("jdbc:duckdb:");
                var copy = duck.createStatement()) {
            copy.execute(
                    "COPY (SELECT '2031-02-03'::TIMESTAMP AS us, '2031-02-03'::TIMESTAMP::TIMESTAMP_NS AS ns) TO '"
                            + file
                            + "'");
        }
        assertThat(run(new byte[0], "load", "t", file.toString()).err())
                .contains("Column 'ns' is in nanoseconds")
                .doesNotContain("'us'");
    }

    @Test
    void aMysqlDumpLoads() {
        Run run =
                sql(
                        """
    /*!40101 SET NAMES utf8mb4 */;
    /*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
    /*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
    SET @@GLOBAL.GTID_PURGED=/*!80000 '+'*/ '';
    CREATE TABLE `t` (`id` int unsigned NOT NULL AUTO_INCREMENT, `up` int DEFAULT NULL,
      PRIMARY KEY (`id`), UNIQUE KEY `u` (`up`),
      CONSTRAINT `f` FOREIGN KEY (`up`) REFERENCES `t` (`id`) ON DELETE SET NULL
    ) ENGINE=InnoDB AUTO_INCREMENT=3;
    LOCK TABLES `t` WRITE;
    /*!40000 ALTER TABLE `t` DISABLE KEYS */;
    INSERT INTO `t` VALUES (1,NULL),(2,1);
    UNLOCK TABLES;
    /*!50001 CREATE VIEW `v` AS SELECT 1 AS `id`*/;
    /*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
    SELECT sum(id) AS s, @@unique_checks AS c FROM t""",
                        "--format=csv");
        assertThat(run.out()).isEqualTo("s,c\n3,1\n");
        assertThat(run.err())
                .contains(
                        "PRIMARY KEY is not kept",
                        "FOREIGN KEY is not kept",
                        "AUTO_INCREMENT is not kept",
                        "The CREATE at line 13 is in a comment");
    }

    @Test
    void aWarehouseThatCannotBeWrittenIsExplained() throws IOException {
        Files.createSymbolicLink(folder.resolve("warehouse"), folder.resolve("nowhere"));
        assertThat(sql("CREATE TABLE t (a INT)").err())
                .contains("Cannot write to the warehouse")
                .doesNotContain("Exception");
    }

    @Test
    void theTourRunsTwice() {
        Run first = run(new byte[0], "sql", "-f", "../../sql/examples/tour.sql");
        assertThat(first.err()).isEmpty();
        assertThat(first.out())
                .contains("| Porto  |    3 | 490.00 |", "Window aggregate: row_number()");
        assertThat(run(new byte[0], "sql", "-f", "../../sql/examples/tour.sql")).isEqualTo(first);
    }

    private Run sql(String script, String... options) {
        return run(
                new byte[0],
                Stream.concat(Stream.of("sql", "-e", script), Stream.of(options))
                        .toArray(String[]::new));
    }

    private Run run(byte[] input, String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add(1, "--warehouse=" + folder.resolve("warehouse"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status =
                Main.run(
                        all.toArray(String[]::new),
                        new ByteArrayInputStream(input),
                        out,
                        err,
                        false);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
