package dev.mullion.store.colocation;

import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.TableSnapshot;
import java.util.Map;

/** Keeps a colocated table's partitions alike. A snapshot's {@link Ledger} names its group. */
public final class Colocation {
    public static final String PROPERTY = "colocate_with";

    private Colocation() {}

    /** Fails if the table is in a group that such a partition does not fit. */
    public static void checkPartition(
            TableSnapshot table, int buckets, Map<String, String> properties) {
        Ledger.Membership membership = table.ledger().membership();
        if (membership != null) {
            String place = "in group '%s'".formatted(membership.group());
            GroupSchema schema = GroupSchema.declared(table.definition());
            schema.checkBuckets(buckets, place);
            Replicas.declared(properties, "")
                    .ifPresent(replicas -> schema.checkReplicas(replicas, place));
        }
    }
}
