package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.paimon.fs.Path;

/**
 * The versions of the catalog, as files {@code 1.json}, {@code 2.json} and so on. Whoever creates
 * the next file has made the next change. An old version is emptied but keeps its name, so that a
 * slow process cannot create it a second time.
 */
final class CatalogLog {
    private static final int VERSIONS_KEPT = 10;

    private final Location directory;
    private long version;
    private CatalogState state = CatalogState.initial();

    CatalogLog(Location directory) {
        this.directory = directory;
    }

    /** The newest state, which the caller must not change. */
    synchronized CatalogState read() {
        try {
            for (long newest = newest(); newest != version; newest = newest()) {
                String text = directory.files().readFileUtf8(file(newest));
                boolean superseded = text.isEmpty() && exists(newest + 1);
                if (!superseded) {
                    state = Json.read(text, CatalogState.class, file(newest));
                    version = newest;
                }
            }
            return state;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
                    "Cannot write to the warehouse at %s: %s".formatted(directory, e), e);
        }
    }

    private boolean publish(CatalogState next) throws IOException {
        if (!directory.files().tryToWriteAtomic(file(version + 1), Json.write(next))) {
            return false;
        }
        version++;
        state = next;
        if (version > VERSIONS_KEPT) {
            directory.files().overwriteHintFile(file(version - VERSIONS_KEPT), "");
        }
        return true;
    }

    /** Versions have no gaps, so a galloping search finds the last without listing them all. */
    private long newest() throws IOException {
        long newest = version;
        while (exists(newest + 1)) {
            long step = 1;
            while (exists(newest + 2 * step)) {
                step *= 2;
            }
            newest += step;
        }
        return newest;
    }

    private boolean exists(long number) throws IOException {
        return directory.files().exists(file(number));
    }

    private Path file(long number) {
        return directory.resolve(number + ".json").path();
    }
}
