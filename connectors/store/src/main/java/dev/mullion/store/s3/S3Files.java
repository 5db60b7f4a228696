package dev.mullion.store.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.ObjectStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** The files of one warehouse on S3. A directory is a prefix, and exists while it holds a file. */
public record S3Files(S3Access access, Path warehouse) implements ObjectStore {
    private static final Pattern ADDRESS =
            Pattern.compile(
                    "(?i:s3a?)://([A-Za-z0-9][\\w.-]{1,253}[A-Za-z0-9])((?:/[^/\\p{Cntrl}]+)*)/?");
    private static final Set<S3Files> PROBED = ConcurrentHashMap.newKeySet();
    private static final byte[] EMPTY = {};

    /**
     * @param options the catalog's, as {@link S3Access.Option} names them
     */
    public static Location locate(String address, Map<String, String> options) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || (parts.group(2) + "/").matches(".*/\\.\\.?/.*")) {
            // It is not quoted, since people put keys in it.
            throw new UserError(
                    "A warehouse on S3 must be given as s3://bucket/prefix, with no keys, port, '..' or '//' in it.");
        }
        Path root = new Path("s3://" + parts.group(1) + "/" + parts.group(2).replaceFirst("/", ""));
        return new Location(new S3Files(S3Access.of(options, System.getenv()), root), root);
    }

    /**
     * S3 cannot make a put depend on another object. So a draft is an empty mark, and {@link
     * #retire} leaves a file's name taken for as long as the mark is there.
     */
    @Override
    public boolean publish(Path draft, Path file, String content, BooleanSupplier wanted)
            throws IOException {
        Requests requests = probed();
        ConditionalPut put = new ConditionalPut(requests, file);
        try {
            requests.put(draft, EMPTY, Map.of());
            return wanted.getAsBoolean() && put.send(content.getBytes(UTF_8));
        } catch (Failure e) {
            throw put.isSettled()
                    ? e
                    : new Failure(
                            e.getMessage()
                                    + ". It is not known whether the change was made, so look before you run it again");
        } finally {
            if (put.isSettled()) {
                requests.deleteQuietly(draft);
            }
        }
    }

    /** The empty object that keeps the name also keeps the token that tells who had published. */
    @Override
    public void retire(Path file, List<Path> drafts) throws IOException {
        Requests requests = probed();
        if (drafts.isEmpty()) {
            requests.delete(file);
            return;
        }
        Optional<HeadObjectResponse> published = content(file);
        if (published.isPresent()) {
            requests.put(file, EMPTY, published.get().metadata());
        }
    }

    @Override
    public boolean isFile(Path path) throws IOException {
        return content(path).isPresent();
    }

    @Override
    public boolean isFile(FileStatus status) {
        return status.getLen() > 0;
    }

    @Override
    public String server() {
        return access.toString();
    }

    @Override
    public Map<String, Duration> ages(Path directory) throws IOException {
        Requests.Listing listing = requests().list(directory, false);
        Map<String, Duration> ages = new HashMap<>();
        for (FileStatus file : listing.entries()) {
            ages.put(
                    file.getPath().getName(),
                    Duration.ofMillis(listing.time().toEpochMilli() - file.getModificationTime()));
        }
        return ages;
    }

    @Override
    public boolean isWritable() {
        try {
            probed();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        return Download.open(requests(), path);
    }

    @Override
    public SeekableInputStream newInputStream(Path path, long length) {
        return new Download(requests(), path, length);
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        return new Upload(probed(), path, overwrite);
    }

    @Override
    public boolean tryToWriteAtomic(Path path, String content) throws IOException {
        return new ConditionalPut(probed(), path).send(content.getBytes(UTF_8));
    }

    /** It needs no probe, so keys that may write nothing but leases can run queries. */
    @Override
    public void overwriteHintFile(Path path, String content) throws IOException {
        requests().put(path, content.getBytes(UTF_8), Map.of());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(path).orElseThrow(() -> new FileNotFoundException(path + " does not exist"));
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return status(path).isPresent();
    }

    @Override
    public FileStatus[] listStatus(Path directory) throws IOException {
        return requests().list(directory, false).entries().toArray(FileStatus[]::new);
    }

    /** Returns true, since S3 does not tell whether there was anything to remove. */
    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        Requests requests = requests();
        if (recursive) {
            requests.delete(
                    requests.list(path, true).entries().stream().map(FileStatus::getPath).toList());
        }
        requests.delete(path);
        return true;
    }

    @Override
    public void deleteFilesQuietly(List<Path> files) {
        try {
            requests().delete(files);
        } catch (IOException e) {
            LOG.warn("Could not remove files: {}", e.getMessage());
        }
    }

    @Override
    public boolean mkdirs(Path path) {
        return true;
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        throw new IOException("S3 cannot rename " + from);
    }

    @Override
    public void configure(CatalogContext context) {}

    private Optional<HeadObjectResponse> content(Path path) throws IOException {
        return requests().head(path).filter(object -> object.contentLength() > 0);
    }

    private Optional<FileStatus> status(Path path) throws IOException {
        Optional<FileStatus> file =
                requests()
                        .head(path)
                        .map(
                                object ->
                                        new Requests.Entry(
                                                path,
                                                object.contentLength(),
                                                false,
                                                object.lastModified().toEpochMilli()));
        return file.isEmpty() && requests().isDirectory(path)
                ? Optional.of(new Requests.Entry(path, 0, true, 0))
                : file;
    }

    private Requests requests() {
        return new Requests(S3Connection.of(access));
    }

    private Requests probed() throws IOException {
        if (!PROBED.contains(this)) {
            Probe.check(requests(), warehouse);
            PROBED.add(this);
        }
        return requests();
    }
}
