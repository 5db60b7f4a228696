package dev.mullion.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.store.activity.Activity;
import dev.mullion.store.activity.Count;
import dev.mullion.store.io.Daemons;
import dev.mullion.store.lease.Lease;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Shows on standard error how far a long statement has come. A terminal gets one line that is
 * rewritten, and a pipe a new line now and then. The figures are those of the whole process, which
 * runs one statement at a time.
 */
public final class ProgressLine {
    /** For a command that never shows progress. */
    public static final ProgressLine NONE =
            new ProgressLine(OutputStream.nullOutputStream(), false);

    private static final String ERASE = "\r\033[K";
    private static final Duration DELAY = Duration.ofSeconds(1);
    private static final Duration TERMINAL_PERIOD = Duration.ofMillis(200);
    private static final Duration PIPE_PERIOD = Duration.ofSeconds(2);

    private final ScheduledExecutorService timer = Daemons.scheduler("mullion-progress");
    private final PrintStream err;
    private final boolean terminal;
    private boolean wanted;
    private boolean visible;
    private @Nullable Figures start;

    public enum When {
        AUTO,
        ALWAYS,
        NEVER
    }

    record Figures(long nanos, long read, long planned, long written) {
        static Figures now() {
            return new Figures(
                    System.nanoTime(),
                    Activity.PROCESS.total(Count.SCAN_ROWS),
                    Activity.PROCESS.total(Count.SCAN_PLANNED_ROWS),
                    Activity.PROCESS.total(Count.LOAD_INPUT_ROWS));
        }

        String since(Figures start) {
            long done = read - start.read;
            long all = Math.max(done, planned - start.planned);
            String text = String.format(Locale.ROOT, "%.1f s", (nanos - start.nanos) / 1e9);
            if (all > 0) {
                text +=
                        String.format(
                                Locale.ROOT,
                                ", read %,d of %,d rows (%d%%)",
                                done,
                                all,
                                (int) (100.0 * done / all));
            }
            return written == start.written
                    ? text
                    : text + String.format(Locale.ROOT, ", wrote %,d", written - start.written);
        }
    }

    /**
     * @param terminal whether {@code err} is one
     */
    public ProgressLine(OutputStream err, boolean terminal) {
        this.err = new PrintStream(err, true, UTF_8);
        this.terminal = terminal;
    }

    public void show(When when) {
        wanted = when == When.ALWAYS || (when == When.AUTO && terminal);
    }

    /** Follows a statement until the lease is closed. */
    public synchronized Lease follow() {
        if (!wanted) {
            return Lease.NONE;
        }
        start = Figures.now();
        Future<?> ticks =
                timer.scheduleWithFixedDelay(
                        this::draw,
                        DELAY.toMillis(),
                        (terminal ? TERMINAL_PERIOD : PIPE_PERIOD).toMillis(),
                        TimeUnit.MILLISECONDS);
        return () -> {
            ticks.cancel(false);
            end();
        };
    }

    /** Standard output, whose first byte ends the line: a pager may be showing it too. */
    public OutputStream beforeResults(OutputStream out) {
        return new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (terminal) {
                    end();
                }
                out.write(bytes, offset, length);
            }
        };
    }

    /** Standard error, whose messages take the line's place until it is next drawn. */
    public OutputStream betweenMessages() {
        return new FilterOutputStream(err) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                synchronized (ProgressLine.this) {
                    erase();
                    err.write(bytes, offset, length);
                }
            }
        };
    }

    private synchronized void draw() {
        if (start != null) {
            String text = Figures.now().since(start);
            err.print(terminal ? ERASE + text : text + "\n");
            visible = terminal;
        }
    }

    private synchronized void end() {
        start = null;
        erase();
    }

    private void erase() {
        if (visible) {
            err.print(ERASE);
            visible = false;
        }
    }
}
