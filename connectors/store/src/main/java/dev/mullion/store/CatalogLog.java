package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/**
 * The versions of the catalog, as files {@code 1.json}, {@code 2.json} and so on. Whoever creates
 * the next file has made the next change. An old version is emptied but keeps its name, so that a
 * slow process cannot create it a second time.
 */
final class CatalogLog {
    private static final int VERSIONS_KEPT = 10;
    private static final Pattern VERSION_FILE = Pattern.compile("(\\d{1,18})\\.json");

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
            throw FileErrors.unreadable(directory, e);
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
                    "Cannot write to the warehouse at %s: %s."
                            .formatted(directory, FileErrors.reason(e)),
                    e);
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

    /**
     * The first search lists the versions, because a copy or a clean-up may omit the empty ones.
     */
    private long newest() throws IOException {
        long newest = version;
        if (version == 0 && directory.files().exists(directory.path())) {
            for (FileStatus file : directory.files().listStatus(directory.path())) {
                Matcher name = VERSION_FILE.matcher(file.getPath().getName());
                if (name.matches()) {
                    newest = Math.max(newest, Long.parseLong(name.group(1)));
                }
            }
        }
        while (exists(newest + 1)) {
            newest++;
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
