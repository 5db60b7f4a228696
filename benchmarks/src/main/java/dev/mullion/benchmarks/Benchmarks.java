package dev.mullion.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs suites of timings on every engine in turn, checks the answers and prints the ratios. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {
    enum Suite {
        WINDOWS,
        TABLES,
        LAYOUT
    }

    @Parameters(arity = "0..*", description = "Any of windows, tables and layout. By default all.")
    List<Suite> suites = List.of();

    @Option(
            names = "--rows",
            description =
                    "The size of the largest table: by default 100 million for tables, else 10 million.")
    @Nullable Long rows;

    @Option(
            names = "--runs",
            description = "Timed runs of each query; the median counts. Loads have at most 3.")
    int runs = 5;

    @Option(names = "--flink-runs", description = "The same for stock Flink. 0 leaves it out.")
    int flinkRuns = 1;

    @Option(names = "--only", description = "Time only the rows whose names contain this pattern.")
    Pattern only = Pattern.compile("");

    @Option(names = "--launcher", hidden = true)
    Path launcher = Path.of("./mullion");

    public static void main(String[] args) {
        System.exit(
                new CommandLine(new Benchmarks())
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        boolean agreed = true;
        for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
            long size =
                    Objects.requireNonNullElse(
                            rows, suite == Suite.TABLES ? 100_000_000L : 10_000_000L);
            System.out.printf(
                    "%n%s: %,d rows on %d cores%n",
                    suite, size, Runtime.getRuntime().availableProcessors());
            try (Arena arena = new Arena(this)) {
                switch (suite) {
                    case WINDOWS -> WindowSuite.run(arena, size);
                    case TABLES -> new TableSuite(arena, size).run();
                    case LAYOUT -> new LayoutSuite(arena, size).run();
                }
                agreed &= arena.agreed();
            }
        }
        return agreed ? 0 : 1;
    }
}
