package dev.mullion.benchmarks;

import java.nio.file.Files;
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
    @Parameters(arity = "0..*", description = "Any of ${COMPLETION-CANDIDATES}. By default all.")
    List<Suite> suites = List.of();

    @Option(
            names = "--rows",
            description =
                    "The size of the largest table: by default the one that the targets name.")
    @Nullable Long rows;

    @Option(
            names = "--runs",
            description = "Timed runs of each query; the median counts. Loads have at most 3.")
    int runs = 5;

    @Option(names = "--flink-runs", description = "The same for stock Flink. 0 leaves it out.")
    int flinkRuns = 1;

    @Option(names = "--only", description = "Time only the rows whose names contain this pattern.")
    Pattern only = Pattern.compile("");

    @Option(
            names = "--chart",
            description = "Draw the figures that have a target into this SVG file.")
    @Nullable Path chart;

    @Option(
            names = "--minutes",
            description = "How long the soak of the suite kafka lasts. 0 leaves it out.")
    double minutes;

    final Scoreboard scoreboard = new Scoreboard();

    @Option(names = "--launcher", hidden = true)
    Path launcher = Path.of("./mullion");

    /** Fewer runs, for what takes long. */
    int loadRuns() {
        return Math.min(runs, 3);
    }

    public static void main(String[] args) {
        System.exit(
                new CommandLine(new Benchmarks())
                        .registerConverter(Suite.class, Suite::named)
                        .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        boolean agreed = true;
        for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
            long size = Objects.requireNonNullElse(rows, suite.rows);
            System.out.printf(
                    "%n%s: %,d rows on %d cores%n",
                    suite, size, Runtime.getRuntime().availableProcessors());
            try (Arena arena = new Arena(this)) {
                suite.body.run(arena, size);
                agreed &= arena.agreed();
            }
        }
        scoreboard.print(System.out);
        if (chart != null) {
            Files.writeString(chart, Chart.of(scoreboard.scores()));
        }
        return agreed ? 0 : 1;
    }
}
