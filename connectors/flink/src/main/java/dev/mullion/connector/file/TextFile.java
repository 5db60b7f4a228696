package dev.mullion.connector.file;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file seen as UTF-8, whatever its compression and encoding. Offsets count those bytes.
 *
 * @param markBytes the length of its byte-order mark
 */
record TextFile(String path, long bytes, boolean gzip, String encoding, int markBytes)
        implements Serializable {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    static TextFile of(Path path, String encoding) throws IOException {
        boolean gzip = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
        TextFile raw = new TextFile(path.toString(), Files.size(path), gzip, encoding, 0);
        try (BOMInputStream in =
                BOMInputStream.builder()
                        .setInputStream(raw.openBytes())
                        .setByteOrderMarks(
                                ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            ByteOrderMark mark = in.getBOM();
            return mark == null
                    ? raw
                    : new TextFile(raw.path, raw.bytes, gzip, mark.getCharsetName(), mark.length());
        }
    }

    /** Whether reading can start anywhere without reading what comes before. */
    boolean seekable() {
        return !gzip && isUtf8();
    }

    InputStream open(long offset) throws IOException {
        InputStream in = openBytes();
        in.skipNBytes(markBytes);
        if (!isUtf8()) {
            in =
                    ReaderInputStream.builder()
                            .setReader(
                                    new InputStreamReader(
                                            in, Charset.forName(encoding).newDecoder()))
                            .setCharset(StandardCharsets.UTF_8)
                            .get();
        }
        in.skipNBytes(offset);
        return in;
    }

    private boolean isUtf8() {
        return encoding.equals(StandardCharsets.UTF_8.name());
    }

    private InputStream openBytes() throws IOException {
        InputStream in = new FileInputStream(path);
        try {
            return gzip ? new GZIPInputStream(in, GZIP_BUFFER_BYTES) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }
}
