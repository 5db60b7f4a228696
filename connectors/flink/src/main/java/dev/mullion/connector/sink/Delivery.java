package dev.mullion.connector.sink;

import dev.mullion.store.load.LoadPart;
import dev.mullion.store.routine.Advance;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a writer sends to the committer at each checkpoint. It names its load, because a job that is
 * restored from a savepoint was planned anew and must commit the old deliveries under their old id.
 */
record Delivery(String load, List<LoadPart> parts, @Nullable Advance advance, long checkpoint)
        implements Serializable {
    Delivery at(long checkpointId) {
        return new Delivery(load, parts, advance, checkpointId);
    }
}
