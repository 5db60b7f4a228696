package dev.mullion.benchmarks;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The figures that have a target, from all suites of a run. */
final class Scoreboard {
    /**
     * @param measure what is compared, such as "× DuckDB"
     * @param ceiling whether the target is the most that the figure may be, and not the least
     */
    record Score(String work, String measure, double figure, double target, boolean ceiling) {
        /** 1 or more if the target is met. */
        double attainment() {
            return ceiling ? target / figure : figure / target;
        }

        String targetText() {
            return (ceiling ? "≤ " : "≥ ")
                    + BigDecimal.valueOf(target).stripTrailingZeros().toPlainString();
        }

        String figureText() {
            return String.format(Locale.ROOT, figure < 10 ? "%.2f" : "%.0f", figure);
        }
    }

    private final List<Score> scores = new ArrayList<>();

    void atLeast(String work, String measure, double figure, double target) {
        scores.add(new Score(work, measure, figure, target, false));
    }

    void atMost(String work, String measure, double figure, double target) {
        scores.add(new Score(work, measure, figure, target, true));
    }

    List<Score> scores() {
        return scores;
    }

    void print(PrintStream out) {
        if (scores.isEmpty()) {
            return;
        }
        out.printf(
                "%nTargets%n%n| Work | Measure | Target | Measured | Met |%n|---|---|---:|---:|---|%n");
        for (Score score : scores) {
            out.printf(
                    "| %s | %s | %s | %s | %s |%n",
                    score.work,
                    score.measure,
                    score.targetText(),
                    score.figureText(),
                    score.attainment() >= 1 ? "yes" : "**no**");
        }
    }
}
