package dev.mullion.store.colocation;

import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.TableSnapshot;
import java.util.Map;

/** What snapshots alone tell of colocation, with no look at the catalog. */
public final class Colocation {
    public static final String PROPERTY = "colocate_with";

    private Colocation() {}

    /** Whether equal bucket keys are in buckets of the same number, in all partitions of both. */
    public static boolean sameGroup(TableSnapshot left, TableSnapshot right) {
        Ledger.Membership one = left.ledger().membership();
        Ledger.Membership other = right.ledger().membership();
        // A name may have passed to another group between the two snapshots.
        return one != null
                && other != null
                && one.database() == other.database()
                && one.group().equalsIgnoreCase(other.group())
                && GroupSchema.declared(left.definition())
                        .hashesLike(GroupSchema.declared(right.definition()));
    }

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
