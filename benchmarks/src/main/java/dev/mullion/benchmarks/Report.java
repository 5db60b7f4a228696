package dev.mullion.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Prints a Markdown table, row by row. The first engine is the one that the others are divided by.
 */
final class Report {
    private final List<String> engines;
    private final PrintStream out;
    private final double[] logSeconds;
    private final List<String> disagreements = new ArrayList<>();
    private int queries;

    Report(String heading, List<String> engines, PrintStream out) {
        out.printf("%n%s%n%n", heading);
        this.engines = engines;
        this.out = out;
        logSeconds = new double[engines.size()];
        List<String> titles = new ArrayList<>();
        engines.forEach(engine -> titles.add(engine + " s"));
        engines.stream().skip(1).forEach(engine -> titles.add("× " + engine));
        print("Query", titles);
        print("---", titles.stream().map(title -> "---:").toList());
    }

    void add(String query, List<Timing> timings) {
        Checksum ours = timings.get(0).answers().get(0);
        for (int engine = 0; engine < engines.size(); engine++) {
            logSeconds[engine] += Math.log(timings.get(engine).seconds());
            String name = engines.get(engine);
            timings.get(engine).answers().stream()
                    .filter(answer -> !answer.matches(ours))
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
        queries++;
        print(query, timings.stream().mapToDouble(Timing::seconds).toArray());
    }

    int width() {
        return engines.size();
    }

    void addMean() {
        if (queries > 1) {
            print(
                    "**Geometric mean**",
                    Arrays.stream(logSeconds).map(sum -> Math.exp(sum / queries)).toArray());
        }
    }

    List<String> disagreements() {
        return disagreements;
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
