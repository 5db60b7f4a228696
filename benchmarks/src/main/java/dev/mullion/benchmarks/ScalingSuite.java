package dev.mullion.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** How Mullion's time follows the rows and the cores, in a process of 2 GB. */
final class ScalingSuite {
    private static final String ROWS =
            """
            SELECT number * 2654435761 %% %1$d AS serial, number * 40503 %% 1009 AS shop,
              if(number %% 10 > 0, 0, number %% 997) AS tenant, number * 7919 %% 10007 AS amount,
              1 + number %% 5 AS weight
            FROM numbers('number' = '%1$d')
            """;
    private static final List<WindowQuery> WINDOWS =
            List.of(
                    WindowQuery.of(
                            "row_number, 1,000 partitions",
                            "PARTITION BY shop ORDER BY serial",
                            "row_number()"),
                    WindowQuery.of(
                            "rank, one key has 90%",
                            "PARTITION BY tenant ORDER BY amount", "rank()"),
                    WindowQuery.of("rank, no PARTITION BY", "ORDER BY serial", "rank()"));
    private static final List<String> CAPPED = List.of("env", "MULLION_MEMORY=2g");

    private ScalingSuite() {}

    static void run(Arena arena, long rows) throws Exception {
        arena.mullion.execute("CREATE TABLE events AS " + ROWS.formatted(rows));
        arena.mullion.execute("CREATE TABLE tenth AS " + ROWS.formatted(rows / 10));
        arena.mullion.compact("events");
        arena.mullion.compact("tenth");
        Report cores = arena.report("From 1 core to 2", false, "2 cores", "1 core");
        List<WindowQuery> queries =
                WINDOWS.stream().filter(query -> arena.wants(query.name())).toList();
        List<Timing> tenths = time(arena, "0,1", queries, "tenth");
        List<Timing> onTwo = time(arena, "0,1", queries, "events");
        List<Timing> onOne = time(arena, "0", queries, "events");
        for (int query = 0; query < queries.size(); query++) {
            cores.add(queries.get(query).name(), List.of(onTwo.get(query), onOne.get(query)));
        }
        cores.targetOfEach("1 core", 1.7);
        Report growth = arena.report("Ten times the rows", false, "A tenth", "All rows");
        for (int query = 0; query < queries.size(); query++) {
            growth.addUnlike(
                    queries.get(query).name(), List.of(tenths.get(query), onTwo.get(query)));
        }
        growth.ceilingOfEach("All rows", 12);
    }

    private static List<Timing> time(
            Arena arena, String cores, List<WindowQuery> queries, String table) throws Exception {
        List<String> prefix = new ArrayList<>(CAPPED);
        prefix.addAll(List.of("taskset", "--cpu-list", cores));
        List<Timing> timings = new ArrayList<>();
        try (Engine mullion =
                new CommandLineSession(
                        prefix, arena.options.launcher, arena.mullion.warehouse, List.of())) {
            for (WindowQuery query : queries) {
                timings.add(
                        Timing.ofQuery(
                                mullion,
                                query.sql().replace("events", table),
                                arena.options.loadRuns()));
            }
        }
        return timings;
    }
}
