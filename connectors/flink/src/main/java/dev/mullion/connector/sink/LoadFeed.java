package dev.mullion.connector.sink;

import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.routine.Advance;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the records of a stream become the blocks of a load. */
public interface LoadFeed<T> extends Serializable {
    /** Passes the records of one worker on. */
    interface Input<T> {
        void add(T record) throws IOException;

        /** Passes on whatever has been held back. */
        default void flush() throws IOException {}

        /** Whether the rows so far wait for a later checkpoint. Such a job cannot be restored. */
        default boolean holdsBack() {
            return false;
        }

        /** How far the source was read for the rows since the last call. It commits with them. */
        default @Nullable Advance advance() throws IOException {
            return null;
        }

        default void close() throws IOException {}
    }

    /** The types of the columns in the blocks. */
    List<SqlType> types();

    Input<T> open(LoadPlan plan, LoadWriter writer);
}
