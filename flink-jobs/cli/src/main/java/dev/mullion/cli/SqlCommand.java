package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.SessionEnvironment;
import dev.mullion.cli.output.Format;
import dev.mullion.cli.script.StatementReader;
import dev.mullion.cli.terminal.Streams;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.routine.RoutineRunner;
import dev.mullion.store.Warehouse;
import dev.mullion.store.routine.RoutineJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        sortOptions = false,
        description = "Run SQL from -e, -f or standard input, or in a shell on a terminal.")
final class SqlCommand implements Callable<Integer> {
    private final Streams streams;

    @Mixin WarehouseOption warehouse = new WarehouseOption();

    @Mixin ClusterOption cluster = new ClusterOption();

    @ArgGroup ScriptSource script = new ScriptSource();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), csv, tsv or json.")
    Format format = Format.TABLE;

    @Option(names = "--force", description = "Go on after an error.")
    boolean force;

    static final class ScriptSource {
        @Option(
                names = {"-e", "--execute"},
                paramLabel = "SQL",
                description = "The statements to run.")
        @Nullable String text;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "A script, in UTF-8.")
        @Nullable Path file;
    }

    SqlCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException {
        try (Reader input = input()) {
            return run(input, Warehouse.open(warehouse.directory), cluster.connect());
        } catch (CharacterCodingException e) {
            throw StatementReader.notUtf8(e);
        }
    }

    private int run(Reader input, Warehouse tables, Cluster target) throws IOException {
        RoutineRunner loads =
                RoutineRunner.standingIn(
                        tables, () -> new SessionEnvironment(target), this::announce);
        try (Session session = new Session(tables, target);
                loads) {
            boolean interactive = streams.terminal() && script.text == null && script.file == null;
            ScriptRunner runner = new ScriptRunner(session, format, streams, interactive);
            if (interactive) {
                Shell.run(session, runner);
                return 0;
            }
            return runner.run(input, force) ? 0 : 1;
        }
    }

    private void announce(RoutineJob job) {
        streams.err()
                .printf(
                        "With no server, the Routine Load '%s' runs here until this process ends.%n",
                        job.name());
    }

    private Reader input() throws IOException {
        if (script.text != null) {
            return new StringReader(script.text);
        }
        if (script.file == null) {
            return new BufferedReader(new InputStreamReader(streams.in(), UTF_8.newDecoder()));
        }
        if (!Files.isReadable(script.file) || Files.isDirectory(script.file)) {
            throw new UserError(
                    "Cannot read the script '%s'. Check its path.".formatted(script.file));
        }
        return Files.newBufferedReader(script.file);
    }
}
