package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Dictionary;
import java.util.List;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Open {@link Expressions}. Those of one string column are evaluated once for each value. */
final class Evaluator implements AutoCloseable {
    /** Results are kept from block to block only while they are cheap to hold and to add to. */
    private static final int MAX_KEPT_ENTRIES = 4096;

    private static final long MAX_KEPT_BYTES = 1 << 20;

    private final RowProgram program;
    private final boolean deterministic;
    private @Nullable Dictionary dictionary;

    /** For each entry of the dictionary, and last for NULL, 1 + its row of the results, or 0. */
    private int[] resultRows = {};

    private @Nullable Block results;

    Evaluator(RowProgram program, boolean deterministic) {
        this.program = program;
        this.deterministic = deterministic;
    }

    /** Takes a block of just the columns that are read. */
    @SuppressWarnings("ReferenceEquality") // Only the very same dictionary shares ids.
    Block apply(Block input) {
        if (deterministic && input.width() == 1 && input.column(0) instanceof BytesColumn text) {
            int entries = text.dictionary().size();
            boolean again = text.dictionary() == dictionary && entries <= MAX_KEPT_ENTRIES;
            dictionary = text.dictionary();
            if (!again || (results != null && results.byteSize() > MAX_KEPT_BYTES)) {
                results = null;
            }
            if (again || entries <= input.rows() / 2) {
                return oncePerEntry(input, text);
            }
        }
        if (deterministic && input.width() == 0 && input.rows() > 1) {
            return evaluate(new Block(1)).gather(new int[input.rows()]);
        }
        return evaluate(input);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(program::close);
    }

    /** Leaves out the entries that no row has, on which an expression might fail. */
    private Block oncePerEntry(Block input, BytesColumn text) {
        int[] ids = text.ids();
        boolean[] nulls = text.nulls();
        int nullEntry = text.dictionary().size();
        if (results == null) {
            resultRows = new int[nullEntry + 1];
        }
        int known = results == null ? 0 : results.rows();
        int[] newRows = new int[resultRows.length - known];
        int[] picks = new int[ids.length];
        int added = 0;
        for (int row = 0; row < ids.length; row++) {
            int entry = nulls != null && nulls[row] ? nullEntry : ids[row];
            if (resultRows[entry] == 0) {
                newRows[added++] = row;
                resultRows[entry] = known + added;
            }
            picks[row] = resultRows[entry] - 1;
        }
        if (results == null || added > 0) {
            Block fresh = evaluate(input.gather(newRows, 0, added));
            results = results == null ? fresh : Block.concat(List.of(results, fresh));
        }
        return results.gather(picks);
    }

    private Block evaluate(Block input) {
        try {
            return program.evaluate(input);
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
            throw new AssertionError(e);
        }
    }
}
