package dev.mullion.store.table;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
    public static final Ledger EMPTY = new Ledger(List.of(), null, null);

    /** A partition in the recycle bin. */
    public record Recycled(TableMetadata.Partition partition, long droppedAtMillis) {}

    /**
     * @param ticket the catalog's record of this table's admission
     * @param database the id of the group's database, or 0 for a global group
     */
    public record Membership(String ticket, long database, String group) {}

    /**
     * @param updatedAtMillis when the properties were last set
     * @param ranAtMillis when a pass last had something to record, or 0
     * @param problem why a partition could not be created; empty if all were
     */
    public record Pass(long updatedAtMillis, long ranAtMillis, String problem) {}

    public Ledger recycling(List<TableMetadata.Partition> dropped, long millis) {
        Stream<Recycled> added = dropped.stream().map(partition -> new Recycled(partition, millis));
        return new Ledger(Stream.concat(recycled.stream(), added).toList(), membership, lastPass);
    }

    public Ledger withoutRecycled(Predicate<Recycled> gone) {
        return new Ledger(recycled.stream().filter(gone.negate()).toList(), membership, lastPass);
    }

    public Ledger withMembership(@Nullable Membership next) {
        return new Ledger(recycled, next, lastPass);
    }

    public Ledger withLastPass(Pass pass) {
        return new Ledger(recycled, membership, pass);
    }
}
