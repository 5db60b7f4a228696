package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.cli.script.StatementReader;
import dev.mullion.sql.access.Secrets;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The interactive shell: line editing, history, and Ctrl-C that cancels only the statement. */
final class Shell {
    private static final Pattern QUIT = Pattern.compile("(?i)\\s*(quit|exit|\\\\q)[\\s;]*");
    private static final Pattern HELP = Pattern.compile("(?i)\\s*(help|\\\\[h?]|\\?)[\\s;]*");
    private static final String USAGE =
            """
            End a statement with ; or, to see one value a line, with \\G.
            Ctrl-C cancels, Ctrl-R searches the history, and Ctrl-D or exit leaves.
            To look around: SHOW DATABASES; SHOW TABLES; DESC name; SHOW VARIABLES;
            """;

    private Shell() {}

    static void run(Session session, ScriptRunner runner) throws IOException {
        try (Terminal terminal = TerminalBuilder.builder().system(true).encoding(UTF_8).build()) {
            terminal.handle(Terminal.Signal.INT, signal -> session.cancel());
            LineReader reader = lineReader(terminal);
            reader.printAbove("Mullion. Type help for the keys.\n");
            for (String text = read(reader); !QUIT.matcher(text).matches(); text = read(reader)) {
                if (HELP.matcher(text).matches()) {
                    reader.printAbove(USAGE);
                } else {
                    runner.run(new StringReader(text), false);
                }
            }
        }
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("mullion> ");
        } catch (UserInterruptException abandoned) {
            return "";
        } catch (EndOfFileException closed) {
            return "exit";
        }
    }

    private static LineReader lineReader(Terminal terminal) throws IOException {
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new WholeStatements())
                .history(new HistoryWithoutPasswords())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      -> ")
                .variable(LineReader.HISTORY_FILE, historyFile())
                // In SQL, ! and \ are not the shell's to interpret.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .build();
    }

    /** Statements can hold secrets, so only the owner may read it. */
    private static Path historyFile() throws IOException {
        Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
        Path file = home.resolve(".mullion_history");
        if (Files.notExists(file) && Files.isWritable(home)) {
            Files.createFile(
                    file,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rw-------")));
        }
        return file;
    }

    static final class HistoryWithoutPasswords extends DefaultHistory {
        @Override
        public void add(Instant time, String line) {
            if (!Secrets.occurIn(line)) {
                super.add(time, line);
            }
        }
    }

    /** Makes Enter start a new line until the last statement has its terminator. */
    private static final class WholeStatements implements Parser {
        private final Parser words = new DefaultParser().escapeChars(null).quoteChars(new char[0]);

        @Override
        public ParsedLine parse(String text, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && unfinished(text)) {
                throw new EOFError(-1, -1, "The statement has no terminator.");
            }
            return words.parse(text, cursor, ParseContext.COMPLETE);
        }

        @Override
        public boolean isEscapeChar(char character) {
            return false;
        }

        private static boolean unfinished(String text) {
            StatementReader statements = new StatementReader(new StringReader(text));
            try {
                while (statements.next() != null) {
                    if (statements.unfinished()) {
                        return !QUIT.matcher(text).matches() && !HELP.matcher(text).matches();
                    }
                }
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
