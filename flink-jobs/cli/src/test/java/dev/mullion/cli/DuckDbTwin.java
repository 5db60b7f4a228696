package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The same table {@code t} in a warehouse and in DuckDB, for comparing their answers. */
public final class DuckDbTwin implements AutoCloseable {
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");

    private final Path warehouse;

    /** With no table yet. */
    public DuckDbTwin(Path warehouse) throws SQLException {
        this.warehouse = warehouse;
    }

    /**
     * @param layout Mullion's clauses after the columns
     */
    public DuckDbTwin(Path warehouse, String columns, String layout, String values)
            throws SQLException {
        this(warehouse);
        create("t", columns, layout, values);
    }

    public void create(String table, String columns, String layout, String values)
            throws SQLException {
        String create = "CREATE TABLE " + table + " " + columns;
        execute(create + " " + layout, create);
        execute("INSERT INTO " + table + " VALUES " + values);
    }

    public void execute(String statement) throws SQLException {
        execute(statement, statement);
    }

    public void executeInDuckDb(String statement) throws SQLException {
        try (Statement oracle = duckDb.createStatement()) {
            oracle.execute(statement);
        }
    }

    private void execute(String ours, String theirs) throws SQLException {
        try (Session session = Session.open(warehouse)) {
            session.execute(ours);
        }
        executeInDuckDb(theirs);
    }

    /** In any order. Exact columns that tell the rows apart must come before any inexact one. */
    public void assertSameRows(Session session, String query) throws SQLException {
        assertSameRows(session, query, query);
    }

    public void assertSameRows(Session session, String query, String forDuckDb)
            throws SQLException {
        List<List<Object>> expected = sorted(ask(forDuckDb));
        List<List<Object>> actual = sorted(session.execute(query).rows());
        assertThat(actual.size()).as(query).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            for (int column = 0; column < expected.get(row).size(); column++) {
                if (!same(actual.get(row).get(column), expected.get(row).get(column))) {
                    throw new AssertionError(
                            "Column %d differs in %s, which should be %s, of%n%s"
                                    .formatted(column, actual.get(row), expected.get(row), query));
                }
            }
        }
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }

    /** An average of decimals has four places here, and is a double in DuckDB. */
    private static boolean same(Object got, Object want) {
        if (got instanceof Number left && want instanceof Double right) {
            return Math.abs(left.doubleValue() - right) <= 0.00006 + Math.abs(right) * 1e-9;
        }
        return String.valueOf(got).equals(String.valueOf(want));
    }

    private List<List<Object>> ask(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    Object value = result.getObject(column);
                    row.add(value instanceof Timestamp time ? time.toLocalDateTime() : value);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .sorted(
                        Comparator.comparing(
                                row -> row.stream().map(DuckDbTwin::sortText).toList().toString()))
                .toList();
    }

    /** Either zero may stand for a group of both. */
    private static String sortText(Object value) {
        return String.valueOf(value instanceof Double number ? (Object) (number + 0.0) : value);
    }
}
