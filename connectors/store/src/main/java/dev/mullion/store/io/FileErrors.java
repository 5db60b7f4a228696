package dev.mullion.store.io;

import dev.mullion.columnar.UserError;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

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

    public static UserError unreadable(Object path, IOException cause) {
        return new UserError("Cannot read %s: %s.".formatted(path, reason(cause)), cause);
    }

    public static UserError damaged(Object file, Exception cause) {
        return new UserError(file + " is missing or damaged. Restore it from a backup.", cause);
    }
}
