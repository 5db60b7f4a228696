package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.TagFormula;
import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.BitmapBuilder;
import dev.mullion.columnar.bitmap.MemberCounts;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bitmap aggregates, from the number of rows in the frame that have each member. */
final class SlidingBitmaps extends SlidingRows {
    private final Aggregation aggregation;
    private final @Nullable TagFormula formula;
    private final MemberCounts[] countsOfTag;

    /** For an intersection: how many members have each count. */
    private MemberCounts spread = new MemberCounts();

    private long size;

    SlidingBitmaps(Aggregation aggregation, boolean givesSizes) {
        super(givesSizes ? new LongColumnBuilder() : new BytesColumnBuilder());
        this.aggregation = aggregation;
        formula = aggregation instanceof TagFormula tagged ? tagged : null;
        countsOfTag = new MemberCounts[formula == null ? 1 : formula.tags()];
    }

    @Override
    void forget() {
        Arrays.setAll(countsOfTag, tag -> new MemberCounts());
        spread = new MemberCounts();
        size = 0;
    }

    @Override
    void change(Block arguments, int row, int change) {
        int tag = formula == null ? 0 : (int) ((LongColumn) arguments.column(1)).values()[row];
        if (arguments.column(0) instanceof BytesColumn bitmaps) {
            Bitmap64.read(bitmaps.data(), bitmaps.start(row), bitmaps.length(row))
                    .forEach(member -> count(tag, member, change));
            return;
        }
        long member = ((LongColumn) arguments.column(0)).values()[row];
        if (member >= 0 || aggregation == AggregateKind.BITMAP_OF_BITS) {
            count(tag, member, change);
        }
    }

    private void count(int tag, long member, int change) {
        int count = countsOfTag[tag].add(member, change);
        if (aggregation == AggregateKind.BITMAP_XOR) {
            size += count % 2 == 1 ? 1 : -1;
        } else if (aggregation == AggregateKind.BITMAP_INTERSECT) {
            if (count > change) {
                spread.add(count - change, -1);
            }
            if (count > 0) {
                spread.add(count, 1);
            }
        } else if (count == Math.max(0, change)) {
            size +=
                    formula == null
                            ? change
                            : change
                                    * (holds(formula, member, tag, true)
                                            - holds(formula, member, tag, false));
        }
    }

    /** 1 if the formula holds of the member, supposing that one tag has it or has it not. */
    private int holds(TagFormula tags, long member, int tag, boolean tagHasIt) {
        return tags.holds(each -> each == tag ? tagHasIt : countsOfTag[each].count(member) > 0)
                ? 1
                : 0;
    }

    @Override
    void append(ColumnBuilder target, int rows) {
        long members = aggregation == AggregateKind.BITMAP_INTERSECT ? spread.count(rows) : size;
        if (target instanceof LongColumnBuilder sizes) {
            sizes.append(members);
            return;
        }
        BitmapBuilder set = new BitmapBuilder();
        for (int tag = 0; tag < countsOfTag.length && members > 0; tag++) {
            countsOfTag[tag].forEach(
                    (member, count) -> {
                        if (isInResult(member, count, rows)) {
                            set.add(member);
                        }
                    });
        }
        ((BytesColumnBuilder) target).append(set.toBytes());
    }

    private boolean isInResult(long member, int count, int rows) {
        if (formula != null) {
            return formula.holds(tag -> countsOfTag[tag].count(member) > 0);
        }
        return aggregation == AggregateKind.BITMAP_XOR
                ? count % 2 == 1
                : aggregation != AggregateKind.BITMAP_INTERSECT || count == rows;
    }
}
