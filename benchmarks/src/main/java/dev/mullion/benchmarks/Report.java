package dev.mullion.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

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

    /** The last engines may be missing, if they cannot run the query. */
    void add(String query, List<Timing> timings) {
        for (int engine = 0; engine < timings.size(); engine++) {
            compare(query, engines.get(engine), timings.get(engine), timings.get(0));
        }
        addRow(query, timings);
    }

    /** For timings on different data, each of which need only agree with itself. */
    void addUnlike(String query, List<Timing> timings) {
        for (int engine = 0; engine < timings.size(); engine++) {
            compare(query, engines.get(engine), timings.get(engine), timings.get(engine));
        }
        addRow(query, timings);
    }

    boolean includes(String engine) {
        return engines.contains(engine);
    }

    void addMean() {
        if (rows.size() > 1) {
            List<String> cells = new ArrayList<>(Collections.nCopies(engines.size(), ""));
            engines.stream()
                    .skip(1)
                    .forEach(engine -> cells.add(number("%.2f", meanRatio(engine))));
            print("**Geometric mean**", cells);
        }
    }

    /** Scores the mean ratio to an engine, if that engine ran. */
    void target(String engine, double ratio) {
        double mean = meanRatio(engine);
        if (!Double.isNaN(mean)) {
            scoreboard.atLeast(heading, "× " + engine, mean, ratio);
        }
    }

    void targetOfEach(String engine, double ratio) {
        ratios(engine)
                .min()
                .ifPresent(
                        least ->
                                scoreboard.atLeast(
                                        heading, "worst query, × " + engine, least, ratio));
    }

    void ceilingOfEach(String engine, double ratio) {
        ratios(engine)
                .max()
                .ifPresent(
                        most -> scoreboard.atMost(heading, "worst query, × the time", most, ratio));
    }

    List<String> disagreements() {
        return disagreements;
    }

    private void compare(String query, String engine, Timing timing, Timing reference) {
        Checksum expected = reference.answers().get(0);
        timing.answers().stream()
                .filter(answer -> !answer.matches(expected, tolerance))
                .findFirst()
                .ifPresent(
                        answer ->
                                disagreements.add(
                                        "%s: %s gave %s, but the first answer was %s"
                                                .formatted(query, engine, answer, expected)));
    }

    private void addRow(String query, List<Timing> timings) {
        if (rows.isEmpty()) {
            printHeading();
        }
        double[] seconds = new double[engines.size()];
        Arrays.setAll(
                seconds,
                engine -> engine < timings.size() ? timings.get(engine).seconds() : Double.NaN);
        rows.add(seconds);
        print(query, seconds);
    }

    private DoubleStream ratios(String engine) {
        int column = engines.indexOf(engine);
        return column < 0
                ? DoubleStream.empty()
                : rows.stream()
                        .mapToDouble(seconds -> seconds[column] / seconds[0])
                        .filter(Double::isFinite);
    }

    private double meanRatio(String engine) {
        return Math.exp(ratios(engine).map(Math::log).average().orElse(Double.NaN));
    }

    private static String number(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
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
            cells.add(number("%.3f", time));
        }
        for (int engine = 1; engine < seconds.length; engine++) {
            cells.add(number("%.2f", seconds[engine] / seconds[0]));
        }
        print(title, cells);
    }

    private void print(String title, List<String> cells) {
        out.printf("| %-34s |", title);
        cells.forEach(cell -> out.printf(" %9s |", cell));
        out.println();
    }
}
