package dev.mullion.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Prints a Markdown table, row by row. The first engine is the one that the others are divided by.
 */
final class Report {
    private final String heading;
    private final List<String> engines;
    private final Scoreboard scoreboard;
    private final PrintStream out;
    private final List<double[]> rows = new ArrayList<>();
    private final List<String> disagreements = new ArrayList<>();
    private double tolerance = Checksum.ROUNDING;

    Report(String heading, List<String> engines, Scoreboard scoreboard, PrintStream out) {
        this.heading = heading;
        this.engines = engines;
        this.scoreboard = scoreboard;
        this.out = out;
    }

    /** For answers that the engines round to different numbers of digits. */
    Report tolerating(double relativeError) {
        tolerance = relativeError;
        return this;
    }

    void add(String query, List<Timing> timings) {
        if (rows.isEmpty()) {
            printHeading();
        }
        Checksum ours = timings.get(0).answers().get(0);
        for (int engine = 0; engine < engines.size(); engine++) {
            String name = engines.get(engine);
            timings.get(engine).answers().stream()
                    .filter(answer -> !answer.matches(ours, tolerance))
                    .findFirst()
                    .ifPresent(
                            answer ->
                                    disagreements.add(
                                            "%s: %s gave %s, but %s first gave %s"
                                                    .formatted(
                                                            query,
                                                            name,
                                                            answer,
                                                            engines.get(0),
                                                            ours)));
        }
        double[] seconds = timings.stream().mapToDouble(Timing::seconds).toArray();
        rows.add(seconds);
        print(query, seconds);
    }

    int width() {
        return engines.size();
    }

    void addMean() {
        if (rows.size() > 1) {
            print(
                    "**Geometric mean**",
                    IntStream.range(0, width()).mapToDouble(this::mean).toArray());
        }
    }

    /** Scores the mean ratio to an engine, if that engine ran. */
    void target(String engine, double ratio) {
        int column = engines.indexOf(engine);
        if (column > 0 && !rows.isEmpty()) {
            scoreboard.atLeast(heading, "× " + engine, mean(column) / mean(0), ratio);
        }
    }

    /** Scores the lowest ratio to an engine, if that engine ran. */
    void targetOfEach(String engine, double ratio) {
        int column = engines.indexOf(engine);
        if (column > 0) {
            rows.stream()
                    .mapToDouble(seconds -> seconds[column] / seconds[0])
                    .min()
                    .ifPresent(
                            least ->
                                    scoreboard.atLeast(
                                            heading, "worst query, × " + engine, least, ratio));
        }
    }

    List<String> disagreements() {
        return disagreements;
    }

    private double mean(int engine) {
        return Math.exp(
                rows.stream().mapToDouble(seconds -> Math.log(seconds[engine])).sum()
                        / rows.size());
    }

    private void printHeading() {
        out.printf("%n%s%n%n", heading);
        List<String> titles = new ArrayList<>();
        engines.forEach(engine -> titles.add(engine + " s"));
        engines.stream().skip(1).forEach(engine -> titles.add("× " + engine));
        print("Query", titles);
        print("---", titles.stream().map(title -> "---:").toList());
    }

    private void print(String title, double[] seconds) {
        List<String> cells = new ArrayList<>();
        for (double time : seconds) {
            cells.add(String.format(Locale.ROOT, "%.3f", time));
        }
        for (int engine = 1; engine < seconds.length; engine++) {
            cells.add(String.format(Locale.ROOT, "%.2f", seconds[engine] / seconds[0]));
        }
        print(title, cells);
    }

    private void print(String title, List<String> cells) {
        out.printf("| %-34s |", title);
        cells.forEach(cell -> out.printf(" %9s |", cell));
        out.println();
    }
}
