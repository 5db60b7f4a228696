package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import org.apache.flink.configuration.ReadableConfig;

/**
 * What a client takes for a transaction. Drivers open one as a matter of course, so that is
 * allowed; but each statement commits by itself, and a ROLLBACK that would have to undo one fails.
 */
public final class Transaction {
    private boolean begun;
    private boolean readOnly;
    private boolean wrote;

    /** Whether a COMMIT or ROLLBACK is due. */
    public boolean isOpen() {
        return begun || wrote;
    }

    /** Notes the rows that a statement has changed. */
    public void count(long affected, ReadableConfig session) {
        boolean manual = begun || !session.get(ClientVariables.AUTOCOMMIT);
        wrote = manual && (wrote || affected > 0);
    }

    boolean isReadOnly() {
        return readOnly;
    }

    void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    void begin() {
        begun = true;
        wrote = false;
    }

    void commit() {
        begun = false;
        readOnly = false;
        wrote = false;
    }

    void rollBack() {
        boolean tooLate = wrote;
        commit();
        if (tooLate) {
            throw new UserError(
                    "Nothing was rolled back: each statement commits by itself, so the rows that this transaction changed stay changed.");
        }
    }
}
