package dev.mullion.store.io;

import dev.mullion.columnar.UserError;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Words for what went wrong with a file. */
public final class FileErrors {
    private FileErrors() {}

    /** Some exceptions state their reason only by their class. */
    public static String reason(IOException failure) {
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + " (Permission denied)";
        } else if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " (No such file or directory)";
        } else if (failure instanceof FileAlreadyExistsException taken) {
            return taken.getFile() + " (File exists)";
        } else if (failure instanceof CharacterCodingException) {
            return "It has bytes that its encoding does not allow";
        }
        return failure instanceof EOFException
                ? "It ends too soon"
                : String.valueOf(failure.getMessage());
    }

    public static RuntimeException unreadable(Object path, IOException cause) {
        return cannot("read " + path, cause);
    }

    /**
     * An object store's failure may pass, so it is no {@link UserError}: a job restarts after it,
     * and nothing takes it for a refusal.
     */
    public static RuntimeException cannot(String action, IOException cause) {
        String message = "Cannot %s: %s.".formatted(action, reason(cause));
        return cause instanceof ObjectStore.Failure
                ? new UncheckedIOException(message, new IOException(message))
                : new UserError(message, cause);
    }

    public static RuntimeException damaged(Object file, Exception cause) {
        return unreachable(file, cause)
                .orElseGet(
                        () ->
                                new UserError(
                                        file + " is missing or damaged. Restore it from a backup.",
                                        cause));
    }

    /** Present if the fault is the object store's, and not the file's. */
    public static Optional<RuntimeException> unreachable(Object file, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ObjectStore.Failure outage) {
                return Optional.of(unreadable(file, outage));
            }
        }
        return Optional.empty();
    }
}
