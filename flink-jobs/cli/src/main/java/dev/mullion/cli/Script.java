package dev.mullion.cli;

import dev.mullion.cli.script.Statement;
import dev.mullion.cli.terminal.Streams;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.ScriptParameters;
import dev.mullion.sql.planner.DialectOptions;
import dev.mullion.store.load.RunLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The script of a job, which may go on from where an earlier attempt stopped. */
final class Script {
    /** The statements whose effect ends with their session. */
    private static final Pattern OF_SESSION =
            Pattern.compile(
                    "(?i)(SET|RESET|USE|(ADD|REMOVE)\\s+JAR|(UN)?LOAD\\s+MODULE"
                            + "|(CREATE|ALTER|DROP)\\s+(OR\\s+REPLACE\\s+)?(TEMPORARY|CATALOG))\\b");

    private final List<Statement> statements;
    private final ScriptParameters parameters;
    private final List<String> texts;

    /** Fails if a parameter is missing, so that no part of such a script runs. */
    Script(List<Statement> statements, ScriptParameters parameters) {
        this.statements = statements;
        this.parameters = parameters;
        texts = statements.stream().map(each -> parameters.fill(each.sql(), true)).toList();
    }

    /** Stops at the first error, and throws it. */
    void run(Session session, ScriptRunner runner, @Nullable RunLog log, Streams streams) {
        int done = log == null ? 0 : log.done();
        if (log != null && done > 0) {
            log.checkStartOf(texts);
            streams.warn(
                    "An earlier attempt has done %d of the %d statements. They are skipped."
                            .formatted(done, statements.size()));
        }
        for (int i = 0; i < statements.size(); i++) {
            Statement written = statements.get(i);
            boolean ours = DialectOptions.isMullion(session.tableEnvironment().getConfig());
            Statement filled =
                    new Statement(
                            parameters.fill(written.sql(), ours),
                            written.line(),
                            written.column(),
                            written.vertical());
            if (log != null && i >= done) {
                log.record(texts.get(i), () -> run(runner, filled));
            } else if (log == null || OF_SESSION.matcher(filled.sql()).lookingAt()) {
                run(runner, filled);
            }
        }
    }

    private static void run(ScriptRunner runner, Statement statement) {
        try {
            runner.attempt(statement)
                    .ifPresent(
                            error -> {
                                throw new UserError(error);
                            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
