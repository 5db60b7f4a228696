package dev.mullion.cli.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlStrings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names stay names, in every statement that writes SQL, Java or a path. */
class OddNamesTest {
    /**
     * In these tests {@code <x>} is the name x with the odd text added, and {@code <'>} that text.
     */
    private static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+|')>");

    private Session session;
    private String odd;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/../../../x.y",
                "`'\"\\",
                "*/ /* -- #\n\r;\\u000a\\u",
                "%s$1${x}?1, (|é表😀\t\0 "
            })
    void stayNames(String text, @TempDir Path folder) throws IOException {
        odd = text;
        Path warehouse = folder.resolve("a/b/c/warehouse");
        try (Session opened = Session.open(warehouse)) {
            session = opened;
            run("CREATE DATABASE <db>", "USE <db>");
            tables();
            views();
            changes();
            loads(folder.resolve("rows.csv"));
            accounts();
            run("DROP DATABASE <db>", "RECOVER DATABASE <db>");
            assertThat(rows("SELECT count(*) FROM <db>.<t>")).isEqualTo("[[1]]");
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> !warehouse.startsWith(file)))
                    .isNotEmpty()
                    .allMatch(
                            file ->
                                    file.startsWith(warehouse)
                                            && warehouse
                                                    .relativize(file)
                                                    .toString()
                                                    .matches("[\\w./=-]+"));
        }
    }

    private void tables() {
        run(
                "CREATE TABLE <t> (<k> VARCHAR(50) DEFAULT <'> COMMENT <'>, <n> INT, <v> INT) DUPLICATE KEY (<k>) COMMENT <'>"
                        + " PARTITION BY LIST (<k>) (PARTITION <p> VALUES IN (<'>), PARTITION <q> VALUES IN ('q'))"
                        + " DISTRIBUTED BY HASH (<n>) BUCKETS 2 ROLLUP (<r> (<n>, <v>)) PROPERTIES ('colocate_with' = <'>)");
        assertRoundTrip("TABLE <t>", 1);
        run(
                "INSERT INTO <t> PARTITION (<p>) (<n>, <v>) VALUES (1, 10), (2, 20)",
                "CREATE TABLE <auto> (<k> VARCHAR(50) NOT NULL, <v> INT) UNIQUE KEY (<k>) AUTO PARTITION BY LIST (<k>) () DISTRIBUTED BY HASH (<k>) BUCKETS 1",
                "INSERT INTO <auto> SELECT <k>, max(<v>) FROM <t> GROUP BY 1");
        assertThat(
                        rows(
                                "SELECT <k> = <'>, concat(<k>, <'>), <a>.<n>, rank() OVER <w> AS <x> FROM <t> PARTITION (<p>) <a> JOIN <auto> USING (<k>) WINDOW <w> AS (ORDER BY <n> DESC) ORDER BY <x> LIMIT 1"))
                .isEqualTo("[[true, " + odd + odd + ", 2, 1]]");
        assertThat(rows("SHOW COLUMNS FROM <t> WHERE Field = concat('k', <'>)"))
                .contains("k" + odd);
        assertThat(
                        rows(
                                "SELECT column_comment FROM information_schema.columns WHERE table_name = concat('t', <'>) AND ordinal_position = 1"))
                .isEqualTo("[[" + odd + "]]");
    }

    private void views() {
        run(
                "CREATE VIEW <view> (<c> COMMENT <'>) COMMENT <'> AS WITH <with> AS (SELECT * FROM <t>) SELECT <v> + 1 FROM <with>");
        assertRoundTrip("VIEW <view>", 1);
        assertThat(rows("SELECT sum(<c>) FROM <view>")).isEqualTo("[[32]]");
        run(
                "CREATE MATERIALIZED VIEW <mv> AS SELECT concat(<k>, <'>) <g>, sum(<v> + 1) FROM <t> WHERE <k> = <'> GROUP BY 1");
        assertRoundTrip("MATERIALIZED VIEW <mv> ON <t>", 2);
        run("INSERT INTO <t> SET <n> = 3, <v> = 30");
        String query = "SELECT sum(<v> + 1) FROM <t> WHERE <k> = <'> GROUP BY concat(<k>, <'>)";
        assertThat(rows(query)).isEqualTo("[[63]]");
        assertThat(rows("EXPLAIN " + query)).contains("rollup: mv");
    }

    private void changes() {
        run(
                "DELETE FROM <t> PARTITION (<p>) <a> WHERE <a>.<n> > 1 AND <k> = <'>",
                "UPDATE <auto> SET <v> = <auto>.<v> + <t>.<n> FROM <t> WHERE <t>.<k> = <auto>.<k>",
                "ALTER TABLE <auto> RENAME COLUMN <v> TO <u>",
                "ALTER TABLE <auto> ADD COLUMN <new> STRING DEFAULT <'>",
                "ALTER TABLE <t> RENAME PARTITION <q> <p2>",
                "ALTER TABLE <t> RENAME ROLLUP <r> <r2>",
                "CREATE TABLE <copy> AS SELECT * FROM <auto>",
                "RENAME TABLE <copy> TO <moved>",
                "DELETE FROM <auto> WHERE <k> = <'>");
        assertRoundTrip("TABLE <auto>", 1);
        assertThat(rows("SELECT <u>, <new> FROM <moved>")).isEqualTo("[[21, " + odd + "]]");
        assertThat(rows("SELECT <v> FROM <t> INDEX <r2>")).isEqualTo("[[10]]");
    }

    private void loads(Path file) throws IOException {
        String path = SqlStrings.quote(file.toString());
        Files.writeString(file, "a,5\n");
        run(
                "LOAD DATA LOCAL INFILE "
                        + path
                        + " INTO TABLE <moved> FIELDS TERMINATED BY ',' (<k>, @<x>) SET <u> = @<x> + 1");
        Files.delete(file);
        assertThat(rows("SELECT <u> FROM <moved> WHERE <k> = 'a'")).isEqualTo("[[6]]");
    }

    /** A user's name cannot hold control characters. */
    private void accounts() {
        String user = SqlStrings.quote(odd.replaceAll("\\p{Cntrl}", ""));
        run("CREATE USER " + user + " IDENTIFIED BY <'>", "GRANT SELECT ON <db>.<t> TO " + user);
        List<List<Object>> grants = session.execute(filled("SHOW GRANTS FOR " + user)).rows();
        run("REVOKE ALL FROM " + user);
        grants.forEach(grant -> session.execute(grant.get(0).toString()));
        assertThat(session.execute(filled("SHOW GRANTS FOR " + user)).rows()).isEqualTo(grants);
    }

    private void assertRoundTrip(String object, int column) {
        String show = filled("SHOW CREATE " + object);
        String text = session.execute(show).rows().get(0).get(column).toString();
        run("DROP " + object);
        session.execute(text);
        assertThat(session.execute(show).rows().get(0).get(column)).isEqualTo(text);
    }

    private void run(String... statements) {
        Stream.of(statements).forEach(this::rows);
    }

    private String rows(String sql) {
        return session.execute(filled(sql)).rows().toString();
    }

    private String filled(String sql) {
        return PLACEHOLDER
                .matcher(sql)
                .replaceAll(
                        found ->
                                Matcher.quoteReplacement(
                                        found.group(1).equals("'")
                                                ? SqlStrings.quote(odd)
                                                : Names.quote(found.group(1) + odd)));
    }
}
