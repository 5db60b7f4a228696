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
import java.util.regex.Pattern;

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

    /** A file of a warehouse could not be read or understood. */
    public static RuntimeException damaged(Object file, Exception cause) {
        Throwable root = root(cause);
        String told = root instanceof IOException failure ? reason(failure) : root.toString();
        // Java's own words for a missing file are its path, and then the reason in brackets.
        String reason = told.replaceFirst(Pattern.quote(file.toString()) + " \\((.*)\\)", "$1");
        return unreachable(file, cause).orElseGet(() -> new UserError(damage(file, reason), cause));
    }

    public static UserError damaged(Object file, String reason) {
        return new UserError(damage(file, reason));
    }

    /** The first failure, beneath all that wraps it. */
    public static Throwable root(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }

    private static String damage(Object file, String reason) {
        return "%s is missing or damaged (%s). Restore it from a backup.".formatted(file, reason);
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
