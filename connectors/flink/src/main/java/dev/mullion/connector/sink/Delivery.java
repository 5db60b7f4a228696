package dev.mullion.connector.sink;

import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadPlan;
import java.io.Serializable;

/**
 * What a writer sends to the committer. It carries its plan, because a job restored from a
 * savepoint was planned anew and must still commit the old deliveries under their old load id.
 */
record Delivery(LoadPlan plan, LoadPart part, long checkpoint) implements Serializable {
    Delivery at(long checkpointId) {
        return new Delivery(plan, part, checkpointId);
    }
}
