package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** A user's mistake would come again after each restart of its task, on some clusters forever. */
public final class Restarts {
    private Restarts() {}

    /** What a task throws for a failure of its own or of the operators chained to it. */
    public static RuntimeException unlessMistake(RuntimeException failure) {
        return UserError.within(failure).isPresent()
                ? new SuppressRestartsException(failure)
                : failure;
    }
}
