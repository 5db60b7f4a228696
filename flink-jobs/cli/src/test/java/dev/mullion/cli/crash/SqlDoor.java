package dev.mullion.cli.crash;

import dev.mullion.cli.Session;
import dev.mullion.cli.cluster.Cluster;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableModel;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs commands as SQL in a session, with its Flink jobs and its background upkeep. */
final class SqlDoor implements Function<Command, Sums> {
    private final Session session;

    SqlDoor(Warehouse warehouse) {
        session = new Session(warehouse, Cluster.EMBEDDED);
    }

    @Override
    public Sums apply(Command command) {
        // Else so few rows would always be rewritten in place.
        session.execute(
                "SET 'mullion.rebuild.rows-in-place' = '%d'"
                        .formatted(command.otherWay() ? 0 : 100_000));
        Sums sums = new Sums();
        for (List<Object> row : session.execute(sql(command)).rows()) {
            sums.add(
                    ((Number) row.get(0)).longValue(),
                    ((LocalDate) row.get(1)).toEpochDay(),
                    ((Number) row.get(2)).longValue());
        }
        return sums;
    }

    private static String sql(Command command) {
        String table = command.table().name();
        String rollup = Command.rollup(command.lane());
        String spare = Command.spare(command.lane()).name();
        String sums = "lane, day, sum(v) FROM " + table + " GROUP BY lane, day";
        boolean view = command.model() == TableModel.DUPLICATE;
        return switch (command.kind()) {
            case LOAD ->
                    "INSERT INTO "
                            + table
                            + " "
                            + (command.otherWay() ? values(command) : query(command));
            case DELETE ->
                    "DELETE FROM %s WHERE lane = %d AND k %% %d = %d"
                            .formatted(
                                    table,
                                    command.lane(),
                                    Command.DELETED_SHARES,
                                    command.seed() % Command.DELETED_SHARES);
            case QUERY -> "SELECT " + (command.otherWay() ? "/*+ NO_USE_MV */ " : "") + sums;
            case ADD_ROLLUP ->
                    view
                            ? "CREATE MATERIALIZED VIEW " + rollup + " AS SELECT " + sums
                            : "ALTER TABLE %s ADD ROLLUP %s (%s)"
                                    .formatted(
                                            table,
                                            rollup,
                                            String.join(", ", command.rollupColumns()));
            case DROP_ROLLUP ->
                    view
                            ? "DROP MATERIALIZED VIEW " + rollup + " ON " + table
                            : "ALTER TABLE " + table + " DROP ROLLUP " + rollup;
            case COMPACT -> "ADMIN COMPACT TABLE " + table;
            case EXPIRE -> "ALTER TABLE " + table + " SET ('dynamic_partition.start' = '-1')";
            case CREATE_SPARE -> "CREATE TABLE " + spare + " AS " + query(command);
            case DROP_SPARE -> "DROP TABLE " + spare + (command.otherWay() ? " FORCE" : "");
        };
    }

    private static String values(Command command) {
        return command.rows().stream()
                .map(row -> "('%s', %d, %d, %d)".formatted(row.values().toArray()))
                .collect(Collectors.joining(", ", "VALUES ", ""));
    }

    private static String query(Command command) {
        return """
               SELECT if(number %% 2 = 0, DATE '%s', DATE '%s') AS day, %d AS lane,
                 (%4$d + number) %% %5$d AS k, %4$d + number AS v
               FROM numbers('number' = '%6$d')
               """
                .formatted(
                        LocalDate.ofEpochDay(command.day()),
                        LocalDate.ofEpochDay(command.day() + 1),
                        command.lane(),
                        command.seed(),
                        Command.KEYS,
                        command.rows().size());
    }
}
