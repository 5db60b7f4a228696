package dev.mullion.connector.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Rewrites a file in the format of MySQL's LOAD DATA as CSV that leaves nothing to guess. That
 * format has separators of any length and escapes outside quotes, so it can only be read from its
 * start.
 */
public final class DelimitedText {
    private static final int MAX_FIELD_CHARS = 32 << 20;

    /**
     * @param enclosure one character or none, and likewise {@code escape}
     * @param linePrefix what each line's fields follow; a line without it is left out
     */
    public record Syntax(
            String separator,
            String enclosure,
            String escape,
            String linePrefix,
            String lineEnd,
            int skippedLines,
            Charset charset) {}

    private final Syntax syntax;
    private final String separator;
    private final String linePrefix;
    private final String lineEnd;
    private final int enclosure;
    private final int escape;
    private final Reader in;
    private final char[] buffer;
    private final StringBuilder field = new StringBuilder();
    private int position;
    private int limit;
    private long line;
    private boolean lineEnded;

    /** UTF-8 is passed on byte by byte, so that a BLOB column can take any bytes. */
    public DelimitedText(InputStream source, Syntax syntax) {
        this.syntax = syntax;
        separator = asRead(syntax.separator());
        linePrefix = asRead(syntax.linePrefix());
        lineEnd = asRead(syntax.lineEnd());
        enclosure = syntax.enclosure().isEmpty() ? -1 : syntax.enclosure().charAt(0);
        escape = syntax.escape().isEmpty() ? -1 : syntax.escape().charAt(0);
        in =
                new InputStreamReader(
                        source, (bytewise() ? ISO_8859_1 : syntax.charset()).newDecoder());
        buffer = new char[(1 << 16) + separator.length() + linePrefix.length() + lineEnd.length()];
    }

    /** The options with which the CSV is read. */
    public Map<String, String> csvOptions() {
        return Map.of(
                "format", "csv",
                "column_separator", ",",
                "skip_lines", String.valueOf(syntax.skippedLines()),
                "total_row", "false",
                "keep_empty_rows", "true");
    }

    /**
     * Returns the number of rows.
     *
     * @param blankLinesAreRows whether there is a single field, which may be empty
     */
    public long writeCsv(Path csv, boolean blankLinesAreRows) throws IOException {
        long rows = 0;
        try (Writer out = Files.newBufferedWriter(csv, bytewise() ? ISO_8859_1 : UTF_8)) {
            take(asRead("\uFEFF"));
            StringBuilder row = new StringBuilder();
            while (has(1)) {
                row.setLength(0);
                if (++line <= syntax.skippedLines()) {
                    skipTo("");
                    out.write('\n');
                } else if ((linePrefix.isEmpty() || skipTo(linePrefix))
                        && (blankLinesAreRows || !takeLineEnd())) {
                    readRow(row);
                    out.append(row);
                    rows++;
                }
            }
        } catch (CharacterCodingException e) {
            throw new UserError(
                    "The file is not in %s. Give its CHARACTER SET.".formatted(syntax.charset()),
                    e);
        }
        return rows;
    }

    private void readRow(StringBuilder row) throws IOException {
        do {
            if (readField()) {
                row.append('"');
                for (int i = 0; i < field.length(); i++) {
                    char c = field.charAt(i);
                    row.append(c);
                    if (c == '"') {
                        row.append(c);
                    }
                }
                row.append('"');
            } else {
                row.append("\\N");
            }
            row.append(lineEnded ? '\n' : ',');
            checkLength(row);
        } while (!lineEnded);
    }

    /** Reads a field and what ends it. Returns false for NULL. */
    private boolean readField() throws IOException {
        field.setLength(0);
        boolean enclosed = take(enclosure);
        boolean escapedN = false;
        while (enclosed || !takeFieldEnd()) {
            if (!has(1)) {
                throw new UserError(
                        "Line %d of the file opens a field with %c and never closes it."
                                .formatted(line, (char) enclosure));
            }
            char c = buffer[position++];
            if (enclosed && c == enclosure) {
                if (!take(enclosure) && takeFieldEnd()) {
                    return true;
                }
            } else if (c == escape && escape != enclosure && has(1)) {
                c = unescaped(buffer[position++]);
                escapedN = c == 'N';
            }
            field.append(c);
            checkLength(field);
        }
        // Without an escape character \N is Doris's NULL, and with an enclosure the bare word is
        // MySQL's.
        return !((escapedN && field.length() == 1)
                || (escape < 0 && "\\N".contentEquals(field))
                || (enclosure >= 0 && "NULL".contentEquals(field)));
    }

    private void checkLength(StringBuilder text) {
        if (text.length() > MAX_FIELD_CHARS) {
            throw new UserError(
                    "Line %d of the file is longer than 32 MB. Check TERMINATED BY and ENCLOSED BY."
                            .formatted(line));
        }
    }

    private static char unescaped(char c) {
        return switch (c) {
            case '0' -> '\0';
            case 'b' -> '\b';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'Z' -> '\u001A';
            default -> c;
        };
    }

    private boolean takeFieldEnd() throws IOException {
        lineEnded = !has(1) || takeLineEnd();
        return lineEnded || take(separator);
    }

    private boolean takeLineEnd() throws IOException {
        return take(lineEnd) || (buffer[position] == '\r' && lineEnd.equals("\n") && take("\r\n"));
    }

    /**
     * Passes a text in this line. If there is none, or it is empty, passes the line and returns
     * false.
     */
    private boolean skipTo(String text) throws IOException {
        while (has(1) && !takeLineEnd()) {
            if (!text.isEmpty() && take(text)) {
                return true;
            }
            position++;
        }
        return false;
    }

    private boolean take(int c) throws IOException {
        boolean found = has(1) && buffer[position] == c;
        position += found ? 1 : 0;
        return found;
    }

    private boolean take(String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (!has(i + 1) || buffer[position + i] != text.charAt(i)) {
                return false;
            }
        }
        position += text.length();
        return true;
    }

    private boolean has(int chars) throws IOException {
        while (limit - position < chars) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            int read = in.read(buffer, limit, buffer.length - 1 - limit);
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    private boolean bytewise() {
        return syntax.charset().equals(UTF_8);
    }

    private String asRead(String text) {
        return bytewise() ? new String(text.getBytes(UTF_8), ISO_8859_1) : text;
    }
}
