package dev.mullion.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The median time of some runs, and the answer of each. */
record Timing(double seconds, List<Checksum> answers) {
    interface Step {
        void run() throws Exception;
    }

    /** One run warms the engine up, and is not timed. */
    static Timing ofQuery(Engine engine, String sql, int runs) throws Exception {
        List<Checksum> answers = new ArrayList<>(List.of(engine.query(sql)));
        double[] seconds = new double[runs];
        for (int run = 0; run < runs; run++) {
            seconds[run] = seconds(() -> answers.add(engine.query(sql)));
        }
        return new Timing(median(seconds), answers);
    }

    /** Each run fills a new table from the query. The measures of its rows are the answer. */
    static Timing ofLoad(
            Engine engine, String table, String definition, String query, String measures, int runs)
            throws Exception {
        List<Checksum> answers = new ArrayList<>();
        double[] seconds = new double[runs];
        for (int run = 0; run < runs; run++) {
            engine.execute("CREATE TABLE " + table + " " + definition);
            seconds[run] = seconds(() -> engine.execute("INSERT INTO " + table + " " + query));
            answers.add(engine.query("SELECT " + measures + " FROM " + table));
            engine.execute("DROP TABLE " + table);
        }
        return new Timing(median(seconds), answers);
    }

    /** Adds an answer from elsewhere, which the others must equal. */
    Timing expecting(Checksum answer) {
        return new Timing(seconds, Stream.concat(answers.stream(), Stream.of(answer)).toList());
    }

    static double seconds(Step step) throws Exception {
        long start = System.nanoTime();
        step.run();
        return (System.nanoTime() - start) / 1e9;
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
