package dev.mullion.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** The three engines and their scratch folder, for one suite. */
final class Arena implements AutoCloseable {
    final Path folder;
    final DuckDb duckDb;
    final Mullion mullion;
    final @Nullable StockFlink flink;
    final Benchmarks options;
    private final List<Report> reports = new ArrayList<>();

    Arena(Benchmarks options) throws Exception {
        this.options = options;
        int cores = Runtime.getRuntime().availableProcessors();
        folder = Files.createTempDirectory("mullion-benchmark");
        duckDb = new DuckDb(cores, folder);
        mullion = new Mullion(options.launcher, folder);
        flink = options.flinkRuns > 0 ? new StockFlink(cores, folder) : null;
    }

    /** Has DuckDB generate a table, and returns its rows as a Parquet file. */
    Path generate(String table, String query) throws Exception {
        System.err.printf("Generating and loading %s.%n", table);
        Path file = folder.resolve(table + ".parquet");
        duckDb.execute("CREATE TABLE " + table + " AS " + query);
        duckDb.execute("COPY " + table + " TO " + Sql.string(file) + " (COMPRESSION zstd)");
        return file;
    }

    /** Starts a table of timings. Stock Flink, if it runs, comes last. */
    Report report(String title, boolean withFlink, String... contenders) {
        List<String> names = new ArrayList<>(List.of(contenders));
        if (withFlink && flink != null) {
            names.add("Flink");
        }
        Report report = new Report(title, names, options.scoreboard, System.out);
        reports.add(report);
        return report;
    }

    boolean wants(String name) {
        return options.only.matcher(name).find();
    }

    /** Times the same text on each engine in turn. */
    void race(Report report, String name, String sql) throws Exception {
        race(report, name, sql, report.includes("Flink"));
    }

    void race(Report report, String name, String sql, boolean withFlink) throws Exception {
        if (!wants(name)) {
            return;
        }
        List<Timing> timings =
                new ArrayList<>(
                        List.of(
                                Timing.ofQuery(mullion, sql, options.runs),
                                Timing.ofQuery(duckDb, sql, options.runs)));
        if (flink != null && withFlink) {
            timings.add(Timing.ofQuery(flink, sql, options.flinkRuns));
        }
        report.add(name, timings);
    }

    /** Prints each answer that differed, and returns whether none did. */
    boolean agreed() {
        List<String> disagreements =
                reports.stream().flatMap(report -> report.disagreements().stream()).toList();
        System.out.println(
                disagreements.isEmpty()
                        ? "\nAll answers agree."
                        : "\nWRONG ANSWERS\n" + String.join("\n", disagreements));
        return disagreements.isEmpty();
    }

    @Override
    public void close() throws IOException {
        mullion.close();
        duckDb.close();
        if (flink != null) {
            flink.close();
        }
        FileUtils.deleteDirectory(folder.toFile());
    }
}
