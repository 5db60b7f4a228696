package dev.mullion.cli;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in a sentence or two why a statement failed. The stack trace goes only to the log. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    static String message(Throwable failure) {
        LOG.debug("A statement failed.", failure);
        Optional<UserError> mistake = UserError.within(failure);
        if (mistake.isPresent()) {
            return String.valueOf(mistake.get().getMessage());
        }
        if (ExceptionUtils.findThrowable(failure, OutOfMemoryError.class).isPresent()) {
            return "The statement ran out of memory. Raise MULLION_MEMORY, or lower parallel_pipeline_task_num.";
        }
        if (ExceptionUtils.findThrowable(failure, StackOverflowError.class).isPresent()) {
            return "The statement is too deeply nested. Split it into smaller ones.";
        }
        Throwable root = failure;
        String context = "";
        while (root.getCause() != null) {
            if (root instanceof ValidationException && root.getMessage() != null) {
                context = root.getMessage().lines().findFirst().orElse("");
            }
            root = root.getCause();
        }
        if (root instanceof DateTimeException) {
            return "A date or time is out of range. Years run from 0000 to 9999. "
                    + root.getMessage()
                    + ".";
        }
        String reason =
                root instanceof IOException file
                        ? FileErrors.reason(file)
                        : speaksForItself(root)
                                ? String.valueOf(root.getMessage())
                                : root.toString();
        // Flink's parser goes on to list every token that it would have taken.
        reason = reason.replaceFirst("(?s)\\s*Was expecting.*", "");
        return context.isEmpty() || context.contains(reason) ? reason : context + " " + reason;
    }

    /**
     * A bare exception of the JDK, such as an index out of bounds, means little without its name.
     */
    private static boolean speaksForItself(Throwable root) {
        return root.getMessage() != null
                && (root.getClass().getName().startsWith("org.apache.")
                        // A job's own jar may have loaded this class a second time.
                        || root.getClass().getName().equals(UserError.class.getName())
                        || root instanceof ArithmeticException
                        || root instanceof IllegalArgumentException
                        || root instanceof UnsupportedOperationException);
    }
}
