package dev.mullion.cli.crash;

import dev.mullion.store.Warehouse;
import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.Location;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.PositionOutputStreamWrapper;

/**
 * A disk that goes wrong at a chosen step, where a step is anything that changes it. Its files'
 * times are those of the {@link FastClock}.
 */
final class FaultyFiles extends DurableFileIO {
    static final String STALLED = "stalled";
    static final String DISK_FULL = "No space left on device";
    static final String SYNC_FAILED = "Input/output error";

    // Tasks work on copies of this object, so its state is the process's.
    private static Fault fault = Fault.NONE;
    private static int stepsLeft;
    private static boolean counting;
    private static boolean struck;

    private final FastClock clock;

    enum Fault {
        NONE,
        /** Nothing can be created or written until the command ends. */
        DISK_FULL,
        /** The next fsync fails. If it is a file's, half of the file is lost. */
        SYNC_FAILS,
        /** The process says so, and waits to be killed. */
        STALL
    }

    /**
     * @param fromCommit whether the steps count from the first write of metadata, so that those of
     *     many data files do not use them up
     */
    record Plan(Fault fault, int steps, boolean fromCommit) {
        static Plan parse(String line) {
            String[] words = line.split(" ", -1);
            return new Plan(
                    Fault.valueOf(words[0]),
                    Integer.parseInt(words[1]),
                    Boolean.parseBoolean(words[2]));
        }

        @Override
        public String toString() {
            return fault + " " + steps + " " + fromCommit;
        }
    }

    private FaultyFiles(FastClock clock) {
        this.clock = clock;
    }

    static Warehouse open(String directory, FastClock clock) {
        return new Warehouse(
                new Location(new FaultyFiles(clock), new Path(directory)), clock.utc());
    }

    static synchronized void arm(Plan plan) {
        fault = plan.fault();
        stepsLeft = plan.steps();
        counting = !plan.fromCommit();
        struck = false;
    }

    /** Returns whether the fault has struck. */
    static synchronized boolean disarm() {
        fault = Fault.NONE;
        return struck;
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        if (!path.getName().endsWith(".parquet")) {
            startCounting();
        }
        needSpace();
        return new PositionOutputStreamWrapper(super.newOutputStream(path, overwrite)) {
            @Override
            public void write(byte[] bytes) throws IOException {
                write(bytes, 0, bytes.length);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                super.write(bytes, start, length / 2);
                needSpace();
                super.write(bytes, start + length / 2, length - length / 2);
            }
        };
    }

    @Override
    protected void sync(File file, FileDescriptor written) throws IOException {
        if (step(Fault.SYNC_FAILS)) {
            try (RandomAccessFile lost = new RandomAccessFile(file, "rw")) {
                lost.setLength(lost.length() / 2);
            }
            throw new IOException(SYNC_FAILED);
        }
        super.sync(file, written);
    }

    @Override
    protected void sync(File directory) throws IOException {
        if (step(Fault.SYNC_FAILS)) {
            throw new IOException(SYNC_FAILED);
        }
        super.sync(directory);
    }

    @Override
    public boolean rename(Path draft, Path path) throws IOException {
        needSpace();
        return super.rename(draft, path);
    }

    @Override
    public void overwriteHintFile(Path path, String content) throws IOException {
        needSpace();
        super.overwriteHintFile(path, content);
    }

    @Override
    public void retire(Path file, List<Path> drafts) throws IOException {
        step(Fault.STALL);
        super.retire(file, drafts);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        step(Fault.STALL);
        return super.delete(path, recursive);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus real = super.getFileStatus(path);
        return new Status(
                real.getLen(),
                real.isDir(),
                real.getPath(),
                clock.fromReal(real.getModificationTime()));
    }

    private static synchronized void startCounting() {
        counting = true;
    }

    private static void needSpace() throws IOException {
        if (step(Fault.DISK_FULL)) {
            throw new IOException(DISK_FULL);
        }
    }

    /** Returns whether this step fails, if it is one that can fail in this way. */
    private static synchronized boolean step(Fault possible) {
        if (fault == Fault.NONE || !counting || stepsLeft-- > 0) {
            return false;
        }
        if (fault == Fault.STALL) {
            System.out.println(STALLED);
            while (true) {
                LockSupport.park();
            }
        }
        boolean fails = fault == possible && !(struck && fault == Fault.SYNC_FAILS);
        struck |= fails;
        return fails;
    }

    private record Status(long getLen, boolean isDir, Path getPath, long getModificationTime)
            implements FileStatus {}
}
