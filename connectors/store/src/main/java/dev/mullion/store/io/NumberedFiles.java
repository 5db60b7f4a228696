package dev.mullion.store.io;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileStatus;

/**
 * A line of immutable versions, numbered from 1. Whoever creates the next file has made the next
 * change. Old versions can be removed, yet no number is ever published twice, however long a
 * process pauses: a version is a draft before its number is checked, and removal first takes away
 * the drafts that could fill the gap.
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

    /** The time in milliseconds at which each version was written, by its number. */
    public NavigableMap<Long, Long> list() {
        NavigableMap<Long, Long> versions = new TreeMap<>();
        for (FileStatus file : directory.list()) {
            Matcher name = version.matcher(file.getPath().getName());
            if (name.matches()) {
                versions.put(Long.parseLong(name.group(1)), file.getModificationTime());
            }
        }
        return versions;
    }

    /** The highest number, or 0. It is found without a listing if it is still {@code known}. */
    public long newest(long known) {
        // In this order: had the next been removed, the known one would have gone before it.
        if (known > 0 && !file(known + 1).exists() && file(known).exists()) {
            return known;
        }
        NavigableMap<Long, Long> versions = list();
        return versions.isEmpty() ? 0 : versions.lastKey();
    }

    /** Returns false unless the version before {@code number} was still the newest. */
    public boolean publish(long number, String content) throws IOException {
        Location draft = directory.resolve(".draft-" + number + "-" + UUID.randomUUID());
        try {
            directory.files().writeFile(draft.path(), content, false);
            return newest(number - 1) == number - 1
                    && directory.files().rename(draft.path(), file(number).path());
        } finally {
            draft.deleteQuietly();
        }
    }

    /** Removes the versions before {@code kept}, which must exist, the oldest first. */
    public void removeBefore(long kept) throws IOException {
        for (FileStatus file : directory.list()) {
            Matcher name = DRAFT.matcher(file.getPath().getName());
            if (name.matches() && Long.parseLong(name.group(1)) <= kept) {
                directory.resolve(name.group()).delete();
            }
        }
        for (long number : list().headMap(kept).keySet()) {
            file(number).delete();
        }
    }
}
