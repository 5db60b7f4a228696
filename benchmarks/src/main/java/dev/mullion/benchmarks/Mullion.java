package dev.mullion.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * Mullion as users run it: {@code mullion load}, then one {@code mullion sql} with its defaults.
 */
final class Mullion implements Engine {
    private final Process shell;
    private final PrintWriter statements;
    private final BufferedReader answers;
    private final ObjectMapper json = new ObjectMapper();

    Mullion(Path launcher, Path parquet, Path folder) throws IOException, InterruptedException {
        String warehouse = folder.resolve("mullion").toString();
        Process load =
                new ProcessBuilder(
                                launcher.toString(),
                                "load",
                                "--warehouse",
                                warehouse,
                                "events",
                                parquet.toString())
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.INHERIT)
                        .start();
        if (load.waitFor() != 0) {
            throw new IOException("mullion load failed");
        }
        shell =
                new ProcessBuilder(
                                launcher.toString(),
                                "sql",
                                "--warehouse",
                                warehouse,
                                "--format",
                                "json")
                        .redirectError(Redirect.INHERIT)
                        .start();
        statements = new PrintWriter(shell.outputWriter(UTF_8), true);
        answers = shell.inputReader(UTF_8);
    }

    @Override
    public Checksum run(Query query) throws IOException {
        statements.println(query.sql() + ";");
        String line = answers.readLine();
        JsonNode row = json.readTree(line == null ? "{}" : line).path("rows").path(0);
        if (row.isMissingNode()) {
            throw new IOException("Mullion answered " + line);
        }
        return new Checksum(row.path(0).asDouble(), row.path(1).asLong());
    }

    @Override
    public void close() {
        statements.close();
        shell.onExit().join();
    }
}
