package dev.mullion.store.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/**
 * A line of immutable versions, numbered from 1. Whoever creates the next file has made the next
 * change. Old versions can be removed, yet no number is ever published twice, however long a
 * process pauses: a version is a draft before its number is checked, and removal shuts out the
 * drafts that could fill the gap.
 */
public final class NumberedFiles {
    private static final Pattern DRAFT = Pattern.compile("\\.draft-(\\d{1,18})-.*");

    private final Location directory;
    private final String prefix;
    private final String suffix;
    private final Pattern version;

    public NumberedFiles(Location directory, String prefix, String suffix) {
        this.directory = directory;
        this.prefix = prefix;
        this.suffix = suffix;
        version = Pattern.compile(Pattern.quote(prefix) + "(\\d{1,18})" + Pattern.quote(suffix));
    }

    public Location file(long number) {
        return directory.resolve(prefix + number + suffix);
    }

    /** Whether a version has been published and not removed. */
    public boolean has(long number) {
        return file(number).isFile();
    }

    /** The text of a version, unless it has been removed. */
    public Optional<String> read(long number) {
        Location file = file(number);
        try {
            String text = file.files().readFileUtf8(file.path());
            return text.isEmpty() && !has(number) ? Optional.empty() : Optional.of(text);
        } catch (IOException e) {
            if (e instanceof ObjectStore.Failure || has(number)) {
                throw FileErrors.unreadable(file, e);
            }
            return Optional.empty();
        }
    }

    /** The time in milliseconds at which each version was written, by its number. */
    public NavigableMap<Long, Long> list() {
        NavigableMap<Long, Long> versions = new TreeMap<>();
        for (FileStatus file : directory.list()) {
            Matcher name = version.matcher(file.getPath().getName());
            if (name.matches() && directory.files().isFile(file)) {
                versions.put(Long.parseLong(name.group(1)), file.getModificationTime());
            }
        }
        return versions;
    }

    /** The highest number, or 0. It is found without a listing if it is still {@code known}. */
    public long newest(long known) {
        // In this order: had the next been removed, the known one would have gone before it.
        if (known > 0 && !has(known + 1) && has(known)) {
            return known;
        }
        NavigableMap<Long, Long> versions = list();
        return versions.isEmpty() ? 0 : versions.lastKey();
    }

    /** Returns false unless the version before {@code number} was still the newest. */
    public boolean publish(long number, String content) throws IOException {
        Location draft = directory.resolve(".draft-" + number + "-" + UUID.randomUUID());
        return directory
                .files()
                .publish(
                        draft.path(),
                        file(number).path(),
                        content,
                        () -> newest(number - 1) == number - 1);
    }

    /** Removes the versions before {@code kept}, which must exist, the oldest first. */
    public void removeBefore(long kept) throws IOException {
        NavigableMap<Long, List<Path>> drafts = new TreeMap<>();
        for (FileStatus file : directory.list()) {
            Matcher published = version.matcher(file.getPath().getName());
            Matcher draft = DRAFT.matcher(file.getPath().getName());
            if (published.matches()) {
                drafts.putIfAbsent(Long.parseLong(published.group(1)), new ArrayList<>());
            } else if (draft.matches()) {
                drafts.computeIfAbsent(Long.parseLong(draft.group(1)), number -> new ArrayList<>())
                        .add(file.getPath());
            }
        }
        for (Map.Entry<Long, List<Path>> old : drafts.headMap(kept).entrySet()) {
            directory.files().retire(file(old.getKey()).path(), old.getValue());
        }
    }
}
