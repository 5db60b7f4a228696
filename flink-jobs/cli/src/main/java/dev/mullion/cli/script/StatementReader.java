package dev.mullion.cli.script;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Tokens;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a script at {@code ;}, {@code \g} and {@code \G} outside quotes and comments. It reads no
 * further than the terminator, so a statement that arrives through a pipe runs at once.
 */
public final class StatementReader {
    private static final int END = -1;
    private static final int KEPT_CHARACTERS = Tokens.MAX_CHARACTERS + 1;
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** Flink's statement set holds semicolons of its own, up to its END. */
    private static final Pattern STATEMENT_SET =
            Pattern.compile("(?i)((EXPLAIN|EXECUTE)\\s+)+STATEMENT\\s+SET\\s+BEGIN\\b");

    private static final Pattern SET_END = Pattern.compile("(?i)\\s*END\\s*");

    /** A dump turns its checks off in a comment that only MySQL runs. CREATE TABLE heeds them. */
    private static final Pattern DUMP_CHECKS =
            Pattern.compile("(?i)/\\*!\\d* *(SET [^*]*_CHECKS[^*]*)\\*/");

    /** Likewise it creates its views, triggers and routines. */
    private static final Pattern DUMP_CREATE = Pattern.compile("(?i)/\\*!\\d* *CREATE\\b");

    private final Consumer<String> warn;
    private final PushbackReader in;
    private final StringBuilder text = new StringBuilder();
    private int line = 1;
    private int column = 1;
    private boolean unfinished;

    public StatementReader(Reader script) {
        this(script, warning -> {});
    }

    public StatementReader(Reader script, Consumer<String> warn) {
        this.warn = warn;
        this.in = new PushbackReader(script, 2);
    }

    /** The statements of a text. */
    public static List<String> split(String script) {
        StatementReader reader = new StatementReader(new StringReader(script));
        List<String> statements = new ArrayList<>();
        try {
            for (Statement next = reader.next(); next != null; next = reader.next()) {
                statements.add(next.sql());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return statements;
    }

    /** The next statement, or null at the end. Comments before a statement are left out. */
    public @Nullable Statement next() throws IOException {
        int firstLine = 0;
        int firstColumn = 0;
        StringBuilder sinceSemicolon = new StringBuilder();
        text.setLength(0);
        while (true) {
            if (firstLine == 0) {
                text.setLength(0);
            }
            int start = text.length();
            int atLine = line;
            int atColumn = column;
            int c = take();
            boolean vertical = c == '\\' && takeIf('G');
            if (c == END || c == ';' || vertical || (c == '\\' && takeIf('g'))) {
                if (c == ';' && insideStatementSet(sinceSemicolon)) {
                    sinceSemicolon.setLength(0);
                } else if (firstLine != 0) {
                    unfinished |= c == END;
                    return new Statement(
                            text.substring(0, start), firstLine, firstColumn, vertical);
                } else if (c == END) {
                    return null;
                }
            } else if (c == BYTE_ORDER_MARK && atLine == 1 && atColumn == 1) {
                column = 1;
            } else if (!Character.isWhitespace(c) && !skipComment(c)) {
                if (firstLine == 0) {
                    firstLine = atLine;
                    firstColumn = atColumn;
                }
                if (sinceSemicolon.length() <= "END".length()) {
                    sinceSemicolon.append((char) c);
                }
                if (c == '\'' || c == '"' || c == '`') {
                    skipQuoted(c);
                }
            } else if (c == '/' && firstLine == 0) {
                Matcher checks = DUMP_CHECKS.matcher(text);
                if (checks.matches()) {
                    return new Statement(
                            checks.group(1), atLine, atColumn + checks.start(1), false);
                }
                if (DUMP_CREATE.matcher(text).lookingAt()) {
                    warn.accept(
                            "The CREATE at line %d is in a comment, and is not run."
                                    .formatted(atLine));
                }
            }
        }
    }

    /** Whether the script ended in the middle of a statement. */
    public boolean unfinished() {
        return unfinished;
    }

    public static UserError notUtf8(CharacterCodingException cause) {
        return new UserError("The script is not valid UTF-8. Save it in that encoding.", cause);
    }

    private boolean insideStatementSet(CharSequence sinceSemicolon) {
        return STATEMENT_SET.matcher(text).lookingAt()
                && !SET_END.matcher(sinceSemicolon).matches();
    }

    /** A comment that never closes is no comment: the parser will report it. */
    private boolean skipComment(int first) throws IOException {
        if (first == '#' || (first == '-' && dashCommentFollows())) {
            int c;
            do {
                c = take();
            } while (c != '\n' && c != END);
            return true;
        }
        if (first == '/' && takeIf('*')) {
            for (int c = take(); c != END; c = take()) {
                if (c == '*' && takeIf('/')) {
                    return true;
                }
            }
        }
        return false;
    }

    /** As in the lexer, {@code --note} is a comment and {@code 5--3} a subtraction. */
    private boolean dashCommentFollows() throws IOException {
        if (peek() != '-') {
            return false;
        }
        int dash = in.read();
        int after = peek();
        in.unread(dash);
        return after < '0' || after > '9';
    }

    private void skipQuoted(int quote) throws IOException {
        for (int c = take(); c != quote && c != END; c = take()) {
            if (c == '\\' && quote != '`') {
                take();
            }
        }
    }

    private boolean takeIf(char expected) throws IOException {
        return peek() == expected && take() == expected;
    }

    private int peek() throws IOException {
        int c = in.read();
        if (c != END) {
            in.unread(c);
        }
        return c;
    }

    private int take() throws IOException {
        int c = in.read();
        if (c == '\n') {
            line++;
            column = 1;
        } else if (!Character.isLowSurrogate((char) c)) {
            column++;
        }
        // Of a statement that is too long, enough is kept for the parser to refuse it.
        if (c != END && text.length() < KEPT_CHARACTERS) {
            text.append((char) c);
        }
        return c;
    }
}
