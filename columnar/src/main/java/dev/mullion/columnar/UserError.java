package dev.mullion.columnar;

import java.util.Optional;

/**
 * A mistake that the user can put right. The message names the place, the value and the remedy, and
 * is shown as it is, with no stack trace. Any other exception is a fault of ours or of the machine.
 */
public final class UserError extends RuntimeException {
    public UserError(String message) {
        super(message);
    }

    public UserError(String message, Throwable cause) {
        super(message, cause);
    }

    /** Finds the user's mistake beneath the wrappers that planners and schedulers add. */
    public static Optional<UserError> within(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UserError error) {
                return Optional.of(error);
            }
        }
        return Optional.empty();
    }
}
