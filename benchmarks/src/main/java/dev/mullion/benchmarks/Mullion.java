package dev.mullion.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Mullion as users run it: one {@code mullion sql} with its defaults. */
final class Mullion implements Engine {
    private final Path warehouse;
    private final Process shell;
    private final PrintWriter statements;
    private final JsonParser answers;

    Mullion(Path launcher, Path folder) throws IOException {
        warehouse = folder.resolve("mullion");
        shell =
                new ProcessBuilder(
                                launcher.toString(),
                                "sql",
                                "--warehouse",
                                warehouse.toString(),
                                "--format",
                                "json")
                        .redirectError(Redirect.INHERIT)
                        .start();
        statements = new PrintWriter(shell.outputWriter(UTF_8), true);
        answers = new JsonFactory().createParser(shell.inputReader(UTF_8));
    }

    /** Makes the table from the file's columns, unless it exists. */
    void load(String table, Path parquet) throws IOException {
        String rows =
                " SELECT * FROM local('file_path' = "
                        + Sql.string(parquet)
                        + ", 'format' = 'parquet')";
        execute("CREATE TABLE IF NOT EXISTS " + table + " AS" + rows + " LIMIT 0");
        execute("INSERT INTO " + table + rows);
    }

    /** The folder of each table. */
    Set<Path> tables() throws IOException {
        Path folder = warehouse.resolve("tables");
        if (!Files.exists(folder)) {
            return Set.of();
        }
        try (Stream<Path> tables = Files.list(folder)) {
            return tables.collect(Collectors.toSet());
        }
    }

    /** Also waits for merges in the background, which would take a core from the next timing. */
    void compact(String table) throws IOException {
        execute("ADMIN COMPACT TABLE " + table);
    }

    @Override
    public void execute(String sql) throws IOException {
        query(sql);
    }

    @Override
    public Checksum query(String sql) throws IOException {
        statements.println(sql + ";");
        return JsonAnswer.next(answers, sql);
    }

    @Override
    public void close() {
        statements.close();
        shell.onExit().join();
    }
}
