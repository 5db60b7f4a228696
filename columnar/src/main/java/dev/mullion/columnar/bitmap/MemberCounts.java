package dev.mullion.columnar.bitmap;

import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.columnar.hash.RowHasher;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many times each 64-bit member is present. Members are hashed, until so many lie close
 * together that an array for their stretch is no larger.
 */
public final class MemberCounts {
    private static final int PAGE = 1 << 16;
    private static final int WORTH_A_PAGE = 4096;
    private static final int MIN_SLOTS = 16;
    private static final long MAX_BYTES = Heap.bytesPerJob() / 4;

    private final Map<Long, Page> pages = new HashMap<>();
    private @Nullable Page lastPage;
    private long lastKey = -1;

    /** Open addressing. A slot holds 1 + its count, or 0 when free; rehashing drops the zeros. */
    private long[] members = new long[MIN_SLOTS];

    private int[] counts = new int[MIN_SLOTS];
    private int usedSlots;
    private long size;

    private static final class Page {
        final int[] counts = new int[PAGE];
        int size;
    }

    /** Takes a member and its count. */
    public interface Visitor {
        void visit(long member, int count);
    }

    /** How many members are present. */
    public long size() {
        return size;
    }

    public int count(long member) {
        Page page = pageOf(member);
        return page == null ? Math.max(0, counts[slotOf(member)] - 1) : page.counts[(char) member];
    }

    /** Adds 1 or -1 to a member's count, and returns the new count. */
    public int add(long member, int change) {
        Page page = pageOf(member);
        int count =
                page == null ? addHashed(member, change) : (page.counts[(char) member] += change);
        int gained = Integer.signum(count) - Integer.signum(count - change);
        size += gained;
        if (page != null) {
            page.size += gained;
            if (page.size == 0) {
                pages.remove(lastKey);
                lastPage = null;
            }
        } else if (2 * usedSlots > members.length) {
            rehash();
        }
        return count;
    }

    /** Visits the members that are present, in no set order. */
    public void forEach(Visitor visitor) {
        if (members.length > MIN_SLOTS + 16 * size) {
            rehash();
        }
        for (int slot = 0; slot < members.length; slot++) {
            if (counts[slot] > 1) {
                visitor.visit(members[slot], counts[slot] - 1);
            }
        }
        pages.forEach(
                (key, page) -> {
                    for (int low = 0; low < PAGE; low++) {
                        if (page.counts[low] > 0) {
                            visitor.visit(key << 16 | low, page.counts[low]);
                        }
                    }
                });
    }

    private @Nullable Page pageOf(long member) {
        if (member >>> 16 != lastKey) {
            lastKey = member >>> 16;
            lastPage = pages.isEmpty() ? null : pages.get(lastKey);
        }
        return lastPage;
    }

    private int addHashed(long member, int change) {
        int slot = slotOf(member);
        if (counts[slot] == 0) {
            members[slot] = member;
            counts[slot] = 1;
            usedSlots++;
        }
        counts[slot] += change;
        return counts[slot] - 1;
    }

    private int slotOf(long member) {
        int mask = members.length - 1;
        int slot = (int) RowHasher.mix(member) & mask;
        while (counts[slot] != 0 && members[slot] != member) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void rehash() {
        long[] oldMembers = members;
        int[] oldCounts = counts;
        int slots = Math.max(MIN_SLOTS, 2 * Integer.highestOneBit(3 * addPages()));
        if ((long) (Long.BYTES + Integer.BYTES) * slots + (long) Integer.BYTES * PAGE * pages.size()
                > MAX_BYTES) {
            throw new UserError(
                    "A window frame holds "
                            + size
                            + " distinct members, more than fit in memory. Narrow the frame, use an HLL, or give the process more memory.");
        }
        members = new long[slots];
        counts = new int[slots];
        usedSlots = 0;
        lastKey = -1;
        for (int slot = 0; slot < oldMembers.length; slot++) {
            if (oldCounts[slot] > 1) {
                Page page = pageOf(oldMembers[slot]);
                if (page == null) {
                    addHashed(oldMembers[slot], oldCounts[slot] - 1);
                } else {
                    page.counts[(char) oldMembers[slot]] = oldCounts[slot] - 1;
                    page.size++;
                }
            }
        }
    }

    /** Makes a page for each crowded stretch, and returns how many members will still be hashed. */
    private int addPages() {
        long[] keys = new long[usedSlots];
        int present = 0;
        for (int slot = 0; slot < members.length; slot++) {
            if (counts[slot] > 1) {
                keys[present++] = members[slot] >>> 16;
            }
        }
        int hashed = present;
        UnsignedSort.sort(keys, present);
        for (int from = 0, to = 0; from < present; from = to) {
            while (to < present && keys[to] == keys[from]) {
                to++;
            }
            if (to - from >= WORTH_A_PAGE) {
                pages.put(keys[from], new Page());
                hashed -= to - from;
            }
        }
        return hashed;
    }
}
