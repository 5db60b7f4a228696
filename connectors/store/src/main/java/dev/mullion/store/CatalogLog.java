package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.NumberedFiles;
import java.io.IOException;
import java.util.function.Function;

/** The versions of the catalog, as files {@code 1.json}, {@code 2.json} and so on. */
final class CatalogLog {
    private static final int VERSIONS_KEPT = 10;

    private final Location directory;
    private final NumberedFiles versions;
    private long version;
    private CatalogState state = CatalogState.initial();

    CatalogLog(Location directory) {
        this.directory = directory;
        versions = new NumberedFiles(directory, "", ".json");
    }

    /** The newest state, which the caller must not change. */
    synchronized CatalogState read() {
        for (long newest = versions.newest(version);
                newest > version;
                newest = versions.newest(version)) {
            Location file = versions.file(newest);
            try {
                state = Json.read(file.files().readFileUtf8(file.path()), CatalogState.class, file);
                version = newest;
            } catch (IOException e) {
                if (file.exists()) {
                    throw FileErrors.unreadable(file, e);
                }
            }
        }
        return state;
    }

    /** Applies an edit to the newest state, again and again until no rival comes between. */
    synchronized <T> T update(Function<CatalogState, T> edit) {
        try {
            while (true) {
                CatalogState next = read().copy();
                T result = edit.apply(next);
                if (next.equals(state) || publish(next)) {
                    return result;
                }
            }
        } catch (IOException e) {
            throw new UserError(
                    "Cannot write to the warehouse at %s: %s."
                            .formatted(directory, FileErrors.reason(e)),
                    e);
        }
    }

    private boolean publish(CatalogState next) throws IOException {
        if (!versions.publish(version + 1, Json.write(next))) {
            if (versions.newest(version) < version) {
                throw new IOException("its catalog was removed");
            }
            return false;
        }
        version++;
        state = next;
        if (version % VERSIONS_KEPT == 0) {
            try {
                versions.removeBefore(version - VERSIONS_KEPT);
            } catch (IOException ignored) {
                // The change is made, and a later one tries again.
            }
        }
        return true;
    }
}
