package dev.mullion.cli;

import dev.mullion.sql.access.Secrets;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs one statement with its time, once it has ended. */
final class StatementLog {
    private static final Logger LOG = LoggerFactory.getLogger(StatementLog.class);
    private static final int MAX_CHARACTERS = 1000;

    private final String sql;
    private final long startNanos = System.nanoTime();
    private boolean logged;

    StatementLog(String sql) {
        this.sql = sql;
    }

    void ended() {
        log("Ran", "");
    }

    /** The error of a statement with a secret might quote it. */
    void failed(RuntimeException error) {
        if (LOG.isInfoEnabled()) {
            log("Failed", Secrets.occurIn(sql) ? "" : " -- " + oneLine("" + error.getMessage()));
        }
    }

    private void log(String outcome, String reason) {
        if (!logged && LOG.isInfoEnabled()) {
            logged = true;
            LOG.info(
                    "{} in {} s: {}{}",
                    outcome,
                    String.format(Locale.ROOT, "%.3f", (System.nanoTime() - startNanos) / 1e9),
                    oneLine(Secrets.hide(sql)),
                    reason);
        }
    }

    private static String oneLine(String text) {
        String start =
                text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "..." : text;
        return start.replaceAll("[\\s\\p{Cntrl}]+", " ");
    }
}
