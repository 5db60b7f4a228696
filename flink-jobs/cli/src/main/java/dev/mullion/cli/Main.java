package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code mullion} command. */
@Command(name = "mullion", description = "MySQL-style SQL on Apache Flink.")
public final class Main {
    /** The launcher sets this: Java has no way to tell that works in all of its versions. */
    private static final String TERMINAL = "mullion.terminal";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        // Whatever a library prints is no result.
        System.setOut(System.err);
        System.exit(run(arguments, System.in, out, System.err, Boolean.getBoolean(TERMINAL)));
    }

    /** Returns the exit status: 0, 1 if a statement failed, or 2 for wrong arguments. */
    static int run(
            String[] arguments,
            InputStream in,
            OutputStream out,
            OutputStream err,
            boolean terminal) {
        Streams streams =
                new Streams(
                        in,
                        new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16),
                        new PrintWriter(new OutputStreamWriter(err, UTF_8), true),
                        terminal);
        return new CommandLine(new Main())
                .addSubcommand(new SqlCommand(streams))
                .addSubcommand(new LoadCommand(streams))
                .addSubcommand(new ServerCommand(streams))
                .addSubcommand(new CheckCommand(streams))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(streams.out(), true))
                .setErr(streams.err())
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> {
                            // A reader such as `head` has simply seen enough.
                            if (!"Broken pipe".equals(failure.getMessage())) {
                                streams.err().println("ERROR: " + Failures.message(failure));
                            }
                            return 1;
                        })
                .execute(arguments);
    }
}
