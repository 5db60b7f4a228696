package dev.mullion.cli.stream;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Cursor;
import dev.mullion.cli.Session;
import dev.mullion.cli.slt.Changes;
import dev.mullion.columnar.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A streaming query in a session of its own, whose changes a test waits for. */
final class Follower implements AutoCloseable {
    static final String STREAMING = "SET 'execution.runtime-mode' = 'streaming'";
    private static final long PATIENCE_SECONDS = 60;

    private final Session session;
    private final BlockingQueue<Object> arrivals = new LinkedBlockingQueue<>();
    private final List<List<String>> changes = new ArrayList<>();
    private final Thread reader;

    /** The last statement is the query. */
    Follower(Path warehouse, String... statements) {
        this(Session.open(warehouse), statements);
    }

    Follower(Session session, String... statements) {
        this.session = session;
        session.execute(STREAMING);
        List.of(statements).subList(0, statements.length - 1).forEach(session::execute);
        Cursor cursor = session.stream(statements[statements.length - 1]);
        reader = new Thread(() -> read(cursor));
        reader.start();
    }

    private void read(Cursor cursor) {
        try (cursor) {
            for (var row = cursor.next(); row != null; row = cursor.next()) {
                arrivals.add(Arrays.stream(row).map(String::valueOf).toList());
            }
            arrivals.add(new UserError("The stream ended."));
        } catch (UserError failure) {
            arrivals.add(failure);
        }
    }

    /** The next changes, each with spaces between its values. */
    List<String> next(int count) {
        return Stream.generate(this::take)
                .limit(count)
                .map(change -> String.join(" ", change))
                .toList();
    }

    /** Reads until the changes so far fold to these rows. */
    void reach(List<List<@Nullable Object>> rows) {
        Map<List<String>, Integer> missing = new HashMap<>();
        rows.forEach(row -> count(missing, row.stream().map(String::valueOf).toList(), 1));
        Changes.fold(changes).forEach(row -> count(missing, row, -1));
        while (!missing.isEmpty()) {
            try {
                List<String> change = take();
                count(
                        missing,
                        change.subList(1, change.size()),
                        change.get(0).startsWith("+") ? -1 : 1);
            } catch (IllegalStateException silence) {
                throw new AssertionError(
                        "Rows missing or in excess: "
                                + missing.entrySet().stream().limit(20).toList(),
                        silence);
            }
        }
    }

    void failsWith(String message) {
        assertThatThrownBy(this::take).isInstanceOf(UserError.class).hasMessageContaining(message);
    }

    private static void count(Map<List<String>, Integer> counts, List<String> row, int step) {
        counts.merge(row, step, (a, b) -> a + b == 0 ? null : a + b);
    }

    @SuppressWarnings("unchecked")
    private List<String> take() {
        try {
            Object arrival = arrivals.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            if (arrival instanceof UserError failure) {
                throw failure;
            } else if (arrival == null) {
                throw new IllegalStateException("No change came.");
            }
            changes.add((List<String>) arrival);
            return (List<String>) arrival;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        session.cancel();
        try {
            reader.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        session.close();
    }
}
