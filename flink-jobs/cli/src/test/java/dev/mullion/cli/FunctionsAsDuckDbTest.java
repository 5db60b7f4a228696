package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.output.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scalar functions on awkward values, as columns and as constants, with DuckDB as oracle. */
class FunctionsAsDuckDbTest {
    private static final int ROWS = 300;
    private static final int CONSTANT_ROWS = Integer.getInteger("functions.constants", 8);
    private static final int CALLS_PER_QUERY = 30;

    private record Column(String name, String type, String values) {
        String pick(Random random) {
            String[] all = ("NULL;" + values).split(";", -1);
            return "CAST(" + all[random.nextInt(all.length)] + " AS " + type + ")";
        }
    }

    private record Call(String ours, String theirs) {}

    private static final List<Column> COLUMNS =
            List.of(
                    new Column("s", "STRING", "'';' a ';'a,b,,c';'aaa';'é,中,😀';',';'Éa中a,';'ｚ😀'"),
                    new Column("t", "STRING", "'';'a';'aa';',';'中';'😀';'ｚ'"),
                    new Column("n", "INT", "0;1;2;3;13;-1;-2;-7"),
                    new Column("m", "INT", "0;1;2;5;-1;-3"),
                    new Column(
                            "b",
                            "BIGINT",
                            "0;2;-2;4294967297;9223372036854775807;-9223372036854775808"),
                    new Column("x", "DOUBLE", "0;0.5;-2.5;0.26;1e-7;123456.789;-1e15;8"),
                    new Column("d", "DECIMAL(12,3)", "0;0.25;-0.75;1.005;999999999.999;-15"),
                    new Column(
                            "dt",
                            "DATE",
                            "'2024-02-29';'2021-01-03';'2024-12-30';'1969-12-31';'1000-01-31';'9000-03-31'"),
                    new Column(
                            "ts",
                            "DATETIME(6)",
                            "'2024-02-29 00:00:00';'2023-01-01 12:00:01.5';'1969-12-31 23:59:59.999999';'1900-03-01 01:02:03';'9000-12-31 23:59:59'"));

    private final List<String> faults = new ArrayList<>();

    @Test
    void agrees(@TempDir Path warehouse) throws Exception {
        Random random = new Random(3);
        List<List<String>> rows =
                IntStream.range(0, ROWS)
                        .mapToObj(
                                id -> COLUMNS.stream().map(column -> column.pick(random)).toList())
                        .toList();
        try (Session mullion = Session.open(warehouse);
                Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duckDb = connection.createStatement()) {
            mullion.execute("SET time_zone = 'UTC'");
            for (String sql : load(rows)) {
                mullion.execute(sql);
                duckDb.execute(sql);
            }
            List<Call> all = calls();
            for (int start = 0; start < all.size(); start += CALLS_PER_QUERY) {
                List<Call> calls =
                        all.subList(start, Math.min(all.size(), start + CALLS_PER_QUERY));
                List<List<String>> wanted = theirs(duckDb, calls);
                List<List<String>> got = ours(mullion, calls, sql -> sql, " FROM f ORDER BY id");
                assertThat(got).hasSize(ROWS);
                for (int id = 0; id < ROWS; id++) {
                    List<String> row = rows.get(id);
                    compare(calls, row, "columns", got.get(id), wanted.get(id));
                    if (id < CONSTANT_ROWS) {
                        List<String> folded =
                                ours(mullion, calls, sql -> filled(sql, row), "").get(0);
                        compare(calls, row, "constants", folded, wanted.get(id));
                    }
                }
            }
        }
        assertThat(faults.stream().distinct().limit(60)).isEmpty();
    }

    private void compare(
            List<Call> calls,
            List<String> row,
            String path,
            List<String> got,
            List<String> wanted) {
        for (int i = 0; i < calls.size(); i++) {
            if (!got.get(i).equals(wanted.get(i))) {
                faults.add(
                        "%n%s on %s: got '%s', DuckDB has '%s'"
                                .formatted(
                                        filled(calls.get(i).ours, row),
                                        path,
                                        got.get(i),
                                        wanted.get(i)));
            }
        }
    }

    private static List<String> load(List<List<String>> rows) {
        return List.of(
                COLUMNS.stream()
                        .map(column -> column.name + " " + column.type)
                        .collect(joining(", ", "CREATE TABLE f (id INT, ", ")")),
                IntStream.range(0, ROWS)
                        .mapToObj(id -> "(" + id + ", " + String.join(", ", rows.get(id)) + ")")
                        .collect(joining(", ", "INSERT INTO f VALUES ", "")));
    }

    private static List<Call> calls() throws IOException {
        try (InputStream file =
                FunctionsAsDuckDbTest.class.getResourceAsStream(
                        "/dialect/functions-as-duckdb.txt")) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"))
                    .map(line -> line.split(" ;; ", -1))
                    .map(sides -> new Call(sides[0], sides[sides.length - 1]))
                    .toList();
        }
    }

    /** The call with a row's values in place of its columns. */
    private static String filled(String call, List<String> row) {
        List<String> names = COLUMNS.stream().map(Column::name).toList();
        return Pattern.compile("'[^']*'|\\w+")
                .matcher(call)
                .replaceAll(
                        word ->
                                Matcher.quoteReplacement(
                                        names.contains(word.group())
                                                ? row.get(names.indexOf(word.group()))
                                                : word.group()));
    }

    private static List<List<String>> ours(
            Session mullion, List<Call> calls, Function<String, String> written, String from) {
        List<List<String>> rows = new ArrayList<>();
        try (Cursor cursor =
                mullion.stream(
                        calls.stream()
                                .map(Call::ours)
                                .map(written)
                                .collect(joining(", ", "SELECT ", from)))) {
            for (Object[] values = cursor.next(); values != null; values = cursor.next()) {
                List<String> row = new ArrayList<>();
                for (Object value : values) {
                    row.add(plain(Cells.text(value, cursor.columns().get(row.size()).type())));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<List<String>> theirs(Statement duckDb, List<Call> calls)
            throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result =
                duckDb.executeQuery(
                        calls.stream()
                                .map(call -> "(" + call.theirs + ")::VARCHAR")
                                .collect(joining(", ", "SELECT ", " FROM f ORDER BY id")))) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= calls.size(); column++) {
                    row.add(plain(result.getString(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** Takes out what only the printing decides. */
    private static String plain(String text) {
        if (text == null || text.matches("true|false")) {
            return text == null ? "NULL" : text.equals("true") ? "1" : "0";
        }
        if (text.matches("-?\\d+(\\.\\d+|(\\.\\d+)?e[-+]?\\d{1,3})")) {
            return new BigDecimal(text)
                    .round(new MathContext(14))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return text.replaceFirst("^([-\\d]{10} [:\\d]{8}(\\.\\d*[1-9])?)[.0]*$", "$1")
                .replaceAll("(?<=\"|null), ", ",");
    }
}
