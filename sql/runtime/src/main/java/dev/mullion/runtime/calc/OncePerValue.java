package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Dictionary;
import dev.mullion.columnar.block.LongColumn;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Evaluates a function of one string or date once for each value, and a constant once a block. */
final class OncePerValue {
    /** Results are kept from block to block only while they are cheap to hold and to add to. */
    private static final int MAX_KEPT_ENTRIES = 1 << 15;

    private static final long MAX_KEPT_BYTES = 1 << 20;

    /** The days from 1970 to 2059. A block with another is evaluated row by row. */
    private static final int DAYS = 1 << 15;

    private final boolean readsDate;
    private @Nullable Dictionary dictionary;

    /** For each entry, and last for NULL, 1 + its row of the results, or 0. */
    private int[] resultRows = {};

    private @Nullable Block results;

    OncePerValue(RowType input) {
        readsDate = input.getFieldCount() == 1 && input.getTypeAt(0).is(LogicalTypeRoot.DATE);
    }

    @SuppressWarnings("ReferenceEquality") // Only the very same dictionary shares ids.
    Block apply(Block input, UnaryOperator<Block> function) {
        if (results != null && results.byteSize() > MAX_KEPT_BYTES) {
            results = null;
        }
        if (input.width() == 1 && input.column(0) instanceof BytesColumn text) {
            int entries = text.dictionary().size();
            boolean again = text.dictionary() == dictionary && entries <= MAX_KEPT_ENTRIES;
            dictionary = text.dictionary();
            results = again ? results : null;
            if (again || entries <= input.rows() / 2) {
                return byEntry(input, text.ids(), entries, function);
            }
        }
        int[] days = readsDate ? days((LongColumn) input.column(0)) : null;
        if (days != null) {
            return byEntry(input, days, DAYS, function);
        }
        return input.width() == 0 && input.rows() > 1
                ? function.apply(new Block(1)).gather(new int[input.rows()])
                : function.apply(input);
    }

    private static int @Nullable [] days(LongColumn dates) {
        long[] values = dates.values();
        int[] days = new int[values.length];
        long all = 0;
        for (int row = 0; row < days.length; row++) {
            days[row] = (int) values[row];
            all |= values[row];
        }
        return all >= 0 && all < DAYS ? days : null;
    }

    /** Leaves out the entries that no row has, on which the function might fail. */
    private Block byEntry(Block input, int[] ids, int entries, UnaryOperator<Block> function) {
        boolean[] nulls = input.column(0).nulls();
        if (results == null) {
            resultRows = new int[entries + 1];
        }
        int known = results == null ? 0 : results.rows();
        int[] newRows = new int[Math.min(ids.length, resultRows.length - known)];
        int[] picks = new int[ids.length];
        int added = 0;
        for (int row = 0; row < ids.length; row++) {
            int entry = nulls != null && nulls[row] ? entries : ids[row];
            if (resultRows[entry] == 0) {
                newRows[added++] = row;
                resultRows[entry] = known + added;
            }
            picks[row] = resultRows[entry] - 1;
        }
        if (results == null || added > 0) {
            Block fresh = function.apply(input.gather(newRows, 0, added));
            results = results == null ? fresh : Block.concat(List.of(results, fresh));
        }
        return results.gather(picks);
    }
}
