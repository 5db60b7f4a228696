package dev.mullion.cli.routine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What messages become. Each test starts its jobs together, since each takes a second or two. */
class MappingTest {
    private static final String COMMA = "COLUMNS TERMINATED BY ','";
    private static final String JSON = "'format'='json', 'max_error_number'='100', ";
    private static LocalLoads loads;

    @BeforeAll
    static void start(@TempDir Path folder) {
        loads = new LocalLoads(folder);
    }

    @AfterAll
    static void stop() {
        loads.close();
    }

    @Test
    void csv() {
        loads.prepare(
                "tabs",
                "(k INT, s STRING, d DATE)",
                "1\ta\t2031-02-28",
                "2\t\t\n\n3\t\\N\tNULL\r\n");
        loads.create("tabs", "", "");
        loads.prepare(
                "quotes",
                "(k INT, s STRING)",
                "1§§'a§§b'",
                "2§§'it\\'s\nlong'",
                "3§§x§y",
                "4§§'\\\\N'");
        loads.create("quotes", "COLUMNS TERMINATED BY '§§'", "'enclose'=\"'\", 'escape'='\\\\'");
        loads.prepare(
                "clicks",
                "(day DATE, url VARCHAR(9), hits BIGINT SUM DEFAULT '1', users BITMAP BITMAP_UNION)"
                        + " AGGREGATE KEY (day, url)",
                "2031-02-28 10:00:00\u0001/A\u00017\u0001web",
                "2031-02-28 11:00:00\u0001/a\u00018\u0001web",
                "2031-02-28 12:00:00\u0001/a\u00018\u0001app",
                "2031-02-28 12:00:00\u0001/a\u00019\u0001bot",
                "2031-02-28 12:00:00\u0001/health\u00019\u0001web",
                "2030-01-01 12:00:00\u0001/far-too-long\u00019\u0001web");
        loads.create(
                "clicks",
                """
                COLUMNS TERMINATED BY '\\x01',
                COLUMNS (ts, url, uid, agent, day = to_date(ts), url = lower(url), users = to_bitmap(uid)),
                PRECEDING FILTER agent <> 'bot', WHERE year(day) > 2030 AND uid <> 9""",
                "");
        loads.prepare("clock", "(k INT, twice BIGINT, seen DATETIME(6), nothing INT)", "1");
        loads.create(
                "clock",
                "COLUMNS (k, next = k + 1, twice = next * 2, seen = now(6), nothing = NULL)",
                "");

        loads.awaitRows("tabs", 3);
        assertThat(loads.rows("SELECT * FROM tabs ORDER BY k"))
                .containsExactly("1|a|2031-02-28", "2||null", "3|null|null");
        loads.awaitRows("quotes", 4);
        assertThat(loads.rows("SELECT * FROM quotes ORDER BY k"))
                .containsExactly("1|a§§b", "2|it's\nlong", "3|x§y", "4|\\N");
        loads.awaitRows("clicks", 6);
        assertThat(loads.rows("SELECT day, url, hits, bitmap_to_string(users) FROM clicks"))
                .containsExactly("2031-02-28|/a|3|7,8");
        assertThat(loads.shown("clicks", "Statistic"))
                .contains("\"loadedRows\":3,\"errorRows\":0,", "\"unselectedRows\":3,");
        loads.awaitRows("clock", 1);
        String between = loads.rows("SELECT CAST(now(6) AS CHAR)").get(0);
        loads.send("clock", "2");
        loads.awaitRows("clock", 2);
        assertThat(
                        loads.rows(
                                "SELECT k, twice, IF(seen > '"
                                        + between
                                        + "', 1, 0), nothing FROM clock ORDER BY k"))
                .containsExactly("1|4|0|null", "2|6|1|null");
    }

    @Test
    void json() {
        loads.prepare(
                "keys_",
                "(id BIGINT, Name STRING, amount DECIMAL(20, 2) DEFAULT '9.5', tags STRING, ok BOOLEAN)",
                "{\"id\":9007199254740993,\"NAME\":\"é\\n😀\",\"amount\":12345678901234567.89,\"ok\":true}",
                "{\"id\":\"2\",\"tags\":[1,{\"a\":1.10}],\"other\":{\"id\":5}} {\"id\":3,\"amount\":null}",
                "[{\"id\":4}]",
                "{\"nothing\":1}",
                "{\"id\":6",
                "7");
        loads.create("keys_", "", JSON);
        loads.prepare(
                "paths",
                "(id INT, city STRING, place STRING, first INT, all_ STRING)",
                """
                {"meta":[1],"data":{"rows":[
                  {"id":1,"at":{"city":"Oslo"},"n":[{"v":5},{"v":6}]}, {"id":2,"n":[]}]},"more":2}""",
                "{\"data\":{}}",
                "{\"data\":{\"rows\":[]}}");
        loads.create(
                "paths",
                "COLUMNS (id, city, place, first, all_)",
                JSON
                        + """
                        'json_root'='$.data.rows', 'strip_outer_array'='true',
                        'jsonpaths'='["$.id", "$.at.city", "$.at", "$.n[0].v", "$.n[*].v"]'""");
        loads.prepare("arrays", "(a INT, b STRING)", "[[1,\"x\"],[2,\"y\"]]");
        loads.create(
                "arrays",
                "",
                JSON + "'strip_outer_array'='true', 'jsonpaths'='[\"$[0]\",\"$[1]\"]'");

        loads.awaitRows("keys_", 7);
        assertThat(loads.rows("SELECT id, name, amount, tags, ok + 0 FROM keys_ ORDER BY id"))
                .containsExactly(
                        "2|null|9.50|[1,{\"a\":1.10}]|null",
                        "3|null|null|null|null",
                        "9007199254740993|é\n😀|12345678901234567.89|null|1");
        List<String> errors = loads.rows("SHOW ROUTINE LOAD ERRORS FOR keys_");
        assertThat(errors).hasSize(4);
        assertThat(errors.get(0)).startsWith("0|2|it is a JSON array (set strip_outer_array");
        assertThat(errors.get(1))
                .isEqualTo("0|3|it has no key that names a column|{\"nothing\":1}");
        assertThat(errors.get(2)).startsWith("0|4|it is not valid JSON").endsWith("|{\"id\":6");
        assertThat(errors.get(3)).isEqualTo("0|5|it is not a JSON object|7");
        loads.await("paths", "Progress", "{\"0\":\"2\"}");
        assertThat(loads.rows("SELECT * FROM paths ORDER BY id"))
                .containsExactly("1|Oslo|{\"city\":\"Oslo\"}|5|[5,6]", "2|null|null|null|null");
        assertThat(loads.rows("SHOW ROUTINE LOAD ERRORS FOR paths"))
                .containsExactly("0|1|it has nothing at the json_root $.data.rows|{\"data\":{}}");
        loads.awaitRows("arrays", 2);
        assertThat(loads.rows("SELECT * FROM arrays ORDER BY a")).containsExactly("1|x", "2|y");
    }

    @Test
    void mergeTypes() {
        String unique = "(k INT, v STRING) UNIQUE KEY (k)";
        loads.prepare(
                "merged", unique, "1,a,0", "2,b,0", "1,a,1", "3,c,0", "2,B,0", "3,c,1", "3,C,0");
        loads.create(
                "merged", "WITH MERGE " + COMMA + ", COLUMNS (k, v, gone), DELETE ON gone = 1", "");
        loads.prepare("deleted", unique, "1", "3");
        loads.run("INSERT INTO deleted VALUES (1, 'a'), (2, 'b')");
        loads.create("deleted", "WITH DELETE COLUMNS (k)", "");
        loads.prepare(
                "ordered",
                unique + " PROPERTIES ('function_column.sequence_type' = 'int')",
                "1,new,10",
                "1,old,9",
                "2,old,1",
                "2,new,2");
        loads.create("ordered", COMMA + ", COLUMNS (k, v, version), ORDER BY version", "");

        loads.awaitRows("merged", 7);
        assertThat(loads.rows("SELECT * FROM merged ORDER BY k")).containsExactly("2|B", "3|C");
        loads.awaitRows("deleted", 2);
        assertThat(loads.rows("SELECT * FROM deleted")).containsExactly("2|b");
        loads.awaitRows("ordered", 4);
        assertThat(loads.rows("SELECT * FROM ordered ORDER BY k"))
                .containsExactly("1|new", "2|new");
    }

    @Test
    void badRowsAreCountedAndKept() {
        String table =
                "(k INT NOT NULL, s VARCHAR(2), n INT) PARTITION BY RANGE (k)"
                        + " (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN (20))";
        String[] messages = {
            "1,a,1", "2,a,x", "3,long,1", "\\N,a,1", "25,a,1", "4,a", "15,a,1", "5,a,5"
        };
        loads.prepare("strict", table, messages);
        loads.create("strict", COMMA + ", PARTITION (low)", "'max_error_number'='6'");
        loads.prepare("lenient", table, messages);
        loads.create("lenient", COMMA, "'max_error_number'='6', 'strict_mode'='false'");
        loads.prepare("failing", "(k INT, b BITMAP)", "1", "-2", "3", "4", "-5", "6", "-70");
        loads.create(
                "failing",
                "COLUMNS (k, b = to_bitmap_with_check(k)), WHERE k > -9",
                "'max_error_number'='100', 'max_filter_ratio'='0.25'");

        loads.awaitRows("strict", 8);
        assertThat(loads.rows("SELECT k FROM strict ORDER BY k")).containsExactly("1", "5");
        assertThat(loads.shown("strict", "State")).isEqualTo("RUNNING");
        assertThat(loads.rows("SHOW ROUTINE LOAD ERRORS FOR strict"))
                .zipSatisfy(
                        List.of(
                                "0.1.in column 'n', 'x' is not a number.2,a,x",
                                "0.2.in column 's', 'long' is too long.*",
                                "0.3.column 'k' is NOT NULL.*",
                                "0.4.*partition.*25,a,1",
                                "0.5.it has 2 fields where 3 are expected.*",
                                "0.6.*partition.*15,a,1"),
                        (row, pattern) -> assertThat(row).matches(pattern));
        assertThat(Path.of(loads.shown("strict", "ErrorLogUrls"))).content().contains("3,long,1");
        loads.awaitRows("lenient", 8);
        assertThat(loads.rows("SELECT k, n FROM lenient ORDER BY k"))
                .containsExactly("1|1", "2|null", "5|5", "15|1");
        assertThat(loads.shown("lenient", "Statistic")).contains("\"nulledValues\":1,");
        loads.awaitRows("failing", 7);
        assertThat(loads.rows("SELECT bitmap_to_string(bitmap_union(b)) FROM failing"))
                .containsExactly("1,3,4,6");
        assertThat(loads.shown("failing", "ReasonOfStateChanged"))
                .contains(
                        "max_filter_ratio (2 of 7",
                        "offset 1: in column 'b', A bitmap cannot hold '-2'");
    }
}
