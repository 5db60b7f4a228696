package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import dev.mullion.store.io.Seal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.ByteArraySeekableStream;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;

/**
 * The files as Paimon's manifest code sees them. Its format has no checksum, so we end each name
 * with one. What Paimon writes waits in memory until it is {@linkplain #store stored}, and what it
 * reads has been checked.
 */
final class ManifestFiles implements FileIO {
    private final Location directory;
    private final Map<String, byte[]> waiting = new ConcurrentHashMap<>();

    ManifestFiles(Location directory) {
        this.directory = directory;
    }

    /** Makes a file that Paimon has written durable, and returns its real name. */
    String store(String written) throws IOException {
        byte[] bytes = Objects.requireNonNull(waiting.remove(written));
        String name = written + "-" + Seal.checksum(bytes, 0);
        try (PositionOutputStream out =
                directory.files().newOutputStream(directory.resolve(name).path(), false)) {
            out.write(bytes);
        }
        return name;
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        byte[] bytes = new Location(directory.files(), path).bytes();
        if (!path.getName().endsWith("-" + Seal.checksum(bytes, 0))) {
            throw new IOException("It does not match its checksum");
        }
        return new ByteArraySeekableStream(bytes);
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        return new PositionOutputStream() {
            @Override
            public long getPos() {
                return bytes.size();
            }

            @Override
            public void write(int value) {
                bytes.write(value);
            }

            @Override
            public void write(byte[] data) {
                bytes.writeBytes(data);
            }

            @Override
            public void write(byte[] data, int start, int length) {
                bytes.write(data, start, length);
            }

            @Override
            public void flush() {}

            @Override
            public void close() {
                waiting.put(path.getName(), bytes.toByteArray());
            }
        };
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return directory.files().getFileStatus(path);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return directory.files().listStatus(path);
    }

    /** Paimon asks only after a failed read, to put advice of its own in place of the reason. */
    @Override
    public boolean exists(Path path) {
        return path.getName().startsWith("manifest-");
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        return waiting.remove(path.getName()) != null;
    }

    @Override
    public boolean mkdirs(Path path) {
        return true;
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        throw new IOException("A manifest cannot be renamed");
    }

    @Override
    public boolean isObjectStore() {
        return directory.files().isObjectStore();
    }

    @Override
    public void configure(CatalogContext context) {}
}
