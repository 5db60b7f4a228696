package dev.mullion.store.io;

import dev.mullion.columnar.UserError;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.paimon.fs.FileStatus;

/** What a check has found in one part of a warehouse. */
public final class Findings {
    /** What else can be done, by what is wrong. A file is told of once, however it is reached. */
    private final Map<String, String> damage = new LinkedHashMap<>();

    private final List<FileStatus> leftovers = new ArrayList<>();
    private long files;
    private long rows;

    /** A sentence or two for each damaged file, with the remedy. */
    public List<String> damage() {
        return damage.entrySet().stream()
                .map(found -> (found.getKey() + " " + found.getValue()).strip())
                .toList();
    }

    /** The files that nothing refers to. They do no harm, and some may be of running work. */
    public List<FileStatus> leftovers() {
        return leftovers;
    }

    /** How many data files are sound. */
    public long files() {
        return files;
    }

    /** The stored rows of those files. */
    public long rows() {
        return rows;
    }

    public void addDamage(String problem, String remedy) {
        damage.putIfAbsent(problem, remedy);
    }

    public void addSoundFile(long itsRows) {
        files++;
        rows += itsRows;
    }

    /** Empty if the read fails. An object store's outage is no finding, and is passed on. */
    public <T> Optional<T> read(Supplier<T> read, String otherRemedy) {
        try {
            return Optional.of(read.get());
        } catch (UserError e) {
            addDamage(String.valueOf(e.getMessage()), otherRemedy);
            return Optional.empty();
        }
    }

    public <T> Optional<T> read(Supplier<T> read) {
        return read(read, "");
    }
}
