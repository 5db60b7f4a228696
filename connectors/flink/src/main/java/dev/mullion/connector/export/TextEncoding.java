package dev.mullion.connector.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * Lines of fields in UTF-8: CSV, or the format of MySQL's LOAD DATA.
 *
 * @param enclosure one ASCII character or none, and likewise {@code escape}
 * @param byteOrderMark whether the file starts with one
 * @param forSpreadsheet whether text that a spreadsheet would run as a formula is disarmed
 */
public record TextEncoding(
        String separator,
        String enclosure,
        String escape,
        String linePrefix,
        String lineEnd,
        Quoting quoting,
        boolean header,
        boolean byteOrderMark,
        boolean forSpreadsheet,
        boolean gzip)
        implements Encoding {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    /** Which values are enclosed, beside those that hold a separator. */
    public enum Quoting {
        /** Text that a reader who has to guess the file's layout could take for something else. */
        DOUBTFUL_TEXT,
        TEXT,
        ALL
    }

    @Override
    public Part open(Path part, Columns columns, boolean first) throws IOException {
        OutputStream file = Files.newOutputStream(part);
        TextLines lines =
                new TextLines(
                        this, columns, gzip ? new GZIPOutputStream(file, GZIP_BUFFER_BYTES) : file);
        if (first) {
            lines.startFile();
        }
        return lines;
    }

    /** Gzip files, too, can be put end to end. */
    @Override
    public Path join(List<Path> parts, Columns columns) throws IOException {
        try (OutputStream out = Files.newOutputStream(parts.get(0), StandardOpenOption.APPEND)) {
            for (Path part : parts.subList(1, parts.size())) {
                Files.copy(part, out);
                Files.delete(part);
            }
        }
        return parts.get(0);
    }
}
