package dev.mullion.store.io;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A record that any process may change by compare-and-set. Its versions are the files {@code
 * 1.json}, {@code 2.json} and so on.
 */
public class VersionedRecord<S extends Record> {
    private final Location directory;
    private final NumberedFiles versions;
    private final Class<S> type;
    private final UnaryOperator<S> copy;
    private final int versionsKept;
    private long version;
    private S state;

    /**
     * @param copy gives a state that an edit may change
     */
    public VersionedRecord(
            Location directory, Class<S> type, S initial, UnaryOperator<S> copy, int versionsKept) {
        this.directory = directory;
        this.versions = new NumberedFiles(directory, "", ".json");
        this.type = type;
        this.state = initial;
        this.copy = copy;
        this.versionsKept = versionsKept;
    }

    public NumberedFiles versions() {
        return versions;
    }

    /** The newest state, which the caller must not change. */
    public synchronized S read() {
        for (long newest = versions.newest(version);
                newest > version;
                newest = versions.newest(version)) {
            Optional<String> text = versions.read(newest);
            if (text.isPresent()) {
                state = Json.read(text.get(), type, versions.file(newest));
                version = newest;
            }
        }
        return state;
    }

    /** Applies an edit to the newest state, again and again until no rival comes between. */
    public synchronized <T> T update(Function<S, T> edit) {
        try {
            while (true) {
                S next = copy.apply(read());
                T result = edit.apply(next);
                if (next.equals(state) || publish(next)) {
                    return result;
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("write to the warehouse at " + directory, e);
        }
    }

    private boolean publish(S next) throws IOException {
        if (!versions.publish(version + 1, Json.write(next))) {
            if (versions.newest(version) < version) {
                throw new IOException("its " + directory.path().getName() + " was removed");
            }
            return false;
        }
        version++;
        state = next;
        if (version % versionsKept == 0) {
            try {
                versions.removeBefore(version - versionsKept);
            } catch (IOException ignored) {
                // The change is made, and a later one tries again.
            }
        }
        return true;
    }
}
