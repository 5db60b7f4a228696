package dev.mullion.store.io;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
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
 * A line of immutable JSON objects, numbered from 1. Whoever creates the next file has made the
 * next change. Old versions can be removed, yet no number is ever published twice, however long a
 * process pauses: a version is a draft before its number is checked, and removal shuts out the
 * drafts that could fill the gap.
 *
 * <p>Each version has a {@link Seal}. The newest also has a <i>witness</i>, an empty file that
 * names it, so that its loss is noticed and the one before is not taken for it.
 */
public final class NumberedFiles {
    private static final String WITNESS_PREFIX = ".newest-";
    private static final Pattern WITNESS = Pattern.compile("\\.newest-(\\d{1,18})");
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
            byte[] bytes = file.bytes();
            return bytes.length == 0 && !has(number)
                    ? Optional.empty()
                    : Optional.of(Seal.open(bytes, file));
        } catch (IOException e) {
            if (e instanceof ObjectStore.Failure || has(number)) {
                throw FileErrors.unreadable(file, e);
            }
            return Optional.empty();
        }
    }

    /** The text of a version that must exist. */
    public String require(long number) {
        return read(number).orElseThrow(() -> FileErrors.damaged(file(number), "It is not there"));
    }

    /**
     * The time in milliseconds at which each version was written, by its number. Fails if the
     * newest is lost.
     */
    public NavigableMap<Long, Long> list() {
        long suspected = 0;
        while (true) {
            NavigableMap<Long, Long> versions = new TreeMap<>();
            long witnessed = 0;
            for (FileStatus file : directory.list()) {
                long number = number(version, file);
                if (number > 0 && directory.files().isFile(file)) {
                    versions.put(number, file.getModificationTime());
                }
                witnessed = Math.max(witnessed, number(WITNESS, file));
            }
            if (versions.higherKey(witnessed) != null) {
                confirm(versions.lastKey());
            }
            if (witnessed == 0 || versions.ceilingKey(witnessed) != null) {
                return versions;
            }
            // One listing proves nothing: it may have passed the version's place before it came.
            if (witnessed == suspected) {
                throw lost(witnessed);
            }
            suspected = witnessed;
        }
    }

    /** The highest number, or 0. It is found without a listing if it is still {@code known}. */
    public long newest(long known) {
        // In this order: had the next been removed, the known one would have gone before it. Had
        // the next been lost, the witness would have moved on.
        if (known > 0 && !has(known + 1) && has(known) && witness(known).exists()) {
            return known;
        }
        NavigableMap<Long, Long> versions = list();
        return versions.isEmpty() ? 0 : versions.lastKey();
    }

    /** Returns false unless the version before {@code number} was still the newest. */
    public boolean publish(long number, String object) throws IOException {
        Storage files = directory.files();
        Location draft = directory.resolve(".draft-" + number + "-" + UUID.randomUUID());
        if (!files.publish(
                draft.path(),
                file(number).path(),
                Seal.close(object),
                () -> newest(number - 1) == number - 1)) {
            return false;
        }
        try {
            files.overwriteHintFile(witness(number).path(), "");
        } catch (IOException ignored) {
            // The change is made. An older witness is true too, and only proves less.
            return true;
        }
        files.deleteQuietly(witness(number - 1).path());
        return true;
    }

    /** Removes the versions before {@code kept}, which must exist, the oldest first. */
    public void removeBefore(long kept) throws IOException {
        NavigableMap<Long, List<Path>> drafts = new TreeMap<>();
        for (FileStatus file : directory.list()) {
            long published = number(version, file);
            long drafted = number(DRAFT, file);
            long witnessed = number(WITNESS, file);
            if (published > 0) {
                drafts.putIfAbsent(published, new ArrayList<>());
            } else if (drafted > 0) {
                drafts.computeIfAbsent(drafted, number -> new ArrayList<>()).add(file.getPath());
            } else if (witnessed > 0 && witnessed < kept) {
                directory.files().deleteQuietly(file.getPath());
            }
        }
        for (Map.Entry<Long, List<Path>> old : drafts.headMap(kept).entrySet()) {
            directory.files().retire(file(old.getKey()).path(), old.getValue());
        }
    }

    /** The versions that were begun, and are being published or never will be. */
    public List<FileStatus> drafts() {
        return directory.list().stream().filter(file -> number(DRAFT, file) > 0).toList();
    }

    /**
     * With no witness its writer may have ended before it synced, and yet a retry will count on it.
     */
    private void confirm(long number) {
        try {
            directory.files().confirm(file(number).path());
        } catch (IOException e) {
            if (has(number)) {
                throw new UncheckedIOException(e.getMessage() + ".", e);
            }
        }
    }

    private Location witness(long number) {
        return directory.resolve(WITNESS_PREFIX + number);
    }

    private UserError lost(long number) {
        return new UserError(
                ("%s is missing, and it holds the newest change. Restore it from a backup. To go"
                                + " on without that change, remove %s.")
                        .formatted(file(number), witness(number)));
    }

    /** The number in a file's name, or 0 if it is another kind of name. */
    private static long number(Pattern kind, FileStatus file) {
        Matcher name = kind.matcher(file.getPath().getName());
        return name.matches() ? Long.parseLong(name.group(1)) : 0;
    }
}
