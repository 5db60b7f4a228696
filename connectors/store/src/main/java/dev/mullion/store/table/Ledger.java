package dev.mullion.store.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table records for its own upkeep. Each commit carries it on.
 *
 * @param recycled the dropped partitions whose files are still listed
 * @param membership null outside a colocation group
 * @param lastPass null before a dynamic partition pass has had anything to record
 */
public record Ledger(
        List<Recycled> recycled, @Nullable Membership membership, @Nullable Pass lastPass) {
    static final Ledger EMPTY = new Ledger(List.of(), null, null);

    /** A partition in the recycle bin. */
    public record Recycled(TableMetadata.Partition partition, long droppedAtMillis) {}

    /**
     * @param ticket the catalog's record of this table's admission
     * @param database the id of the group's database, or 0 for a global group
     */
    public record Membership(String ticket, long database, String group) {}

    /**
     * @param updatedAtMillis when the dynamic properties were last set
     * @param problem why a partition could not be created; empty if all were
     */
    public record Pass(long updatedAtMillis, long ranAtMillis, String problem) {}

    public Ledger withRecycled(List<Recycled> partitions) {
        return new Ledger(List.copyOf(partitions), membership, lastPass);
    }

    public Ledger withMembership(@Nullable Membership next) {
        return new Ledger(recycled, next, lastPass);
    }

    public Ledger withLastPass(Pass pass) {
        return new Ledger(recycled, membership, pass);
    }
}
