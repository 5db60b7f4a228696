package dev.mullion.cli.terminal;

import dev.mullion.columnar.UserError;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Ctrl-C is how a stream usually ends. While this is open, it first cancels the statement and gives
 * it a moment to finish its output.
 */
public final class ExitGuard implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 5;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    public ExitGuard(Runnable cancel) {
        hook =
                new Thread(
                        () -> {
                            cancel.run();
                            try {
                                var unused = closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
                            } catch (InterruptedException e) {
                                Thread.currentThread().interrupt();
                            }
                        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Throws if the process is ending, so that no further statement starts. */
    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            throw new UserError("Interrupted.", ending);
        } finally {
            closed.countDown();
        }
    }
}
