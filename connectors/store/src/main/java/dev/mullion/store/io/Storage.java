package dev.mullion.store.io;

import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/** What a warehouse needs of a disk or an object store, beyond reading and writing files. */
public interface Storage extends FileIO {
    /**
     * Creates {@code draft}, then asks {@code wanted}, then creates {@code file} in one step.
     * Returns false if it was not wanted, if the file exists, or if it was {@linkplain #retire
     * retired} with this draft. After an exception the file may or may not be there.
     */
    boolean publish(Path draft, Path file, String content, BooleanSupplier wanted)
            throws IOException;

    /** Removes a file, if it is there, so that none of these drafts can take its place. */
    void retire(Path file, List<Path> drafts) throws IOException;

    /** Makes sure that a published file's name outlasts a power cut. */
    default void confirm(Path file) throws IOException {}

    /** False for a directory, and for anything that {@link #retire} leaves behind. */
    boolean isFile(Path path) throws IOException;

    /** Like {@link #isFile(Path)}, for an entry of a listing. */
    boolean isFile(FileStatus status);

    /** The server that holds the files; empty for this machine. */
    String server();
}
