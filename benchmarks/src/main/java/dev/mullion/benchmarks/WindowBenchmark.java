package dev.mullion.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each window query on every engine in turn, checks the answers and prints the ratios. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class WindowBenchmark implements Callable<Integer> {
    @Option(names = "--rows", description = "The size of the table.")
    long rows = 10_000_000;

    @Option(names = "--runs", description = "Timed runs of each query; the median counts.")
    int runs = 5;

    @Option(names = "--flink-runs", description = "The same for stock Flink. 0 leaves it out.")
    int flinkRuns = 1;

    @Option(names = "--only", description = "Run the queries whose names contain this pattern.")
    Pattern only = Pattern.compile("");

    @Option(names = "--launcher", hidden = true)
    Path launcher = Path.of("./mullion");

    private record Entrant(Engine engine, int runs) {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new WindowBenchmark()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        Path folder = Files.createTempDirectory("mullion-benchmark");
        Map<String, Entrant> entrants = new LinkedHashMap<>();
        try {
            System.err.printf("Loading %,d rows, on %d cores.%n", rows, cores);
            DuckDb duckDb = new DuckDb(rows, cores, folder);
            entrants.put(
                    "Mullion",
                    new Entrant(
                            new Mullion(
                                    launcher,
                                    duckDb.export(folder.resolve("events.parquet")),
                                    folder),
                            runs));
            entrants.put("DuckDB", new Entrant(duckDb, runs));
            if (flinkRuns > 0) {
                entrants.put(
                        "Flink",
                        new Entrant(
                                new StockFlink(
                                        duckDb.export(folder.resolve("events.csv")), cores, folder),
                                flinkRuns));
            }
            Report report = new Report(List.copyOf(entrants.keySet()), System.out);
            for (Query query : Query.ALL) {
                if (only.matcher(query.name()).find()) {
                    List<Report.Timing> timings = new ArrayList<>();
                    for (Entrant entrant : entrants.values()) {
                        timings.add(time(entrant, query));
                    }
                    report.add(query.name(), timings);
                }
            }
            return report.finish() ? 0 : 1;
        } finally {
            entrants.values().forEach(entrant -> entrant.engine.close());
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    /** One run warms the engine up, and is not timed. */
    private static Report.Timing time(Entrant entrant, Query query) throws Exception {
        List<Checksum> answers = new ArrayList<>(List.of(entrant.engine.run(query)));
        double[] seconds = new double[entrant.runs];
        for (int run = 0; run < seconds.length; run++) {
            long start = System.nanoTime();
            answers.add(entrant.engine.run(query));
            seconds[run] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        return new Report.Timing(seconds[seconds.length / 2], answers);
    }
}
