package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.table.functions.AggregateFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A UDAF sees its frame's rows in order, and slides by whichever method it has. */
public class WindowUdafTest {
    private static final int ROWS = 1000;
    private static final int WIDTH = 40;
    private static final AtomicLong ACCUMULATED = new AtomicLong();

    @TempDir Path warehouse;

    public static class Trail {
        public String text = "";
    }

    public static class Plain extends AggregateFunction<String, Trail> {
        @Override
        public Trail createAccumulator() {
            return new Trail();
        }

        public void accumulate(Trail trail, Long value) {
            ACCUMULATED.incrementAndGet();
            trail.text += value + ";";
        }

        @Override
        public String getValue(Trail trail) {
            return trail.text;
        }
    }

    public static class Retracting extends Plain {
        public void retract(Trail trail, Long value) {
            trail.text = trail.text.replaceFirst("^" + value + ";", "");
        }
    }

    public static class Merging extends Plain {
        public void merge(Trail trail, Iterable<Trail> others) {
            others.forEach(other -> trail.text += other.text);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Plain.class, Retracting.class, Merging.class})
    void slidesAcrossTheRangesOfASplitPartition(Class<? extends Plain> function) {
        try (Session session = Session.open(warehouse)) {
            session.tableEnvironment().createTemporarySystemFunction("trail", function);
            session.execute("SET 'mullion.block.heap-size' = '32kb'");
            ACCUMULATED.set(0);

            List<List<Object>> rows =
                    session.execute(
                                    """
                                    SELECT trail(number) FILTER (WHERE number %% 3 > 0)
                                        OVER (ORDER BY number ROWS BETWEEN %d PRECEDING AND 1 PRECEDING)
                                    FROM numbers('number' = '%d') ORDER BY number
                                    """
                                            .formatted(WIDTH, ROWS))
                            .rows();

            assertThat(rows)
                    .isEqualTo(
                            LongStream.range(0, ROWS)
                                    .mapToObj(row -> List.of(trailBefore(row)))
                                    .toList());
            assertThat(ACCUMULATED.get() < 2 * ROWS)
                    .as("at most two calls a row")
                    .isEqualTo(function != Plain.class);
        }
    }

    private static String trailBefore(long row) {
        return LongStream.range(Math.max(0, row - WIDTH), row)
                .filter(number -> number % 3 > 0)
                .mapToObj(number -> number + ";")
                .collect(Collectors.joining());
    }
}
