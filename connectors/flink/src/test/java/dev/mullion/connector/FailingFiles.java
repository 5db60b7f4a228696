package dev.mullion.connector;

import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.ObjectStore;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;

/** Local files on which one operation fails once, as if its task had died there. */
final class FailingFiles extends DurableFileIO {
    /** Tasks work on copies of this object, so what has happened is kept outside it. */
    static final AtomicInteger CHANCES = new AtomicInteger();

    enum Moment {
        WRITING_ROWS,
        CHECKING_FILES,
        BEFORE_COMMIT,
        AFTER_COMMIT
    }

    private final Moment moment;
    private final int failingChance;

    /** Fails the {@code failingChance}th time that a load reaches the moment. */
    FailingFiles(Moment moment, int failingChance) {
        this.moment = moment;
        this.failingChance = failingChance;
        CHANCES.set(0);
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        if (path.getName().endsWith(".parquet")) {
            reach(Moment.WRITING_ROWS);
        }
        return super.newOutputStream(path, overwrite);
    }

    @Override
    public boolean rename(Path draft, Path path) throws IOException {
        if (!path.getName().startsWith("snapshot-") || path.getName().equals("snapshot-1")) {
            return super.rename(draft, path);
        }
        reach(Moment.BEFORE_COMMIT);
        boolean published = super.rename(draft, path);
        reach(Moment.AFTER_COMMIT);
        return published;
    }

    @Override
    public boolean exists(Path path) throws IOException {
        if (path.getName().endsWith(".parquet")) {
            reach(Moment.CHECKING_FILES);
        }
        return super.exists(path);
    }

    private void reach(Moment now) throws IOException {
        if (now == moment && CHANCES.incrementAndGet() == failingChance) {
            throw new ObjectStore.Failure("The store failed " + now);
        }
    }
}
