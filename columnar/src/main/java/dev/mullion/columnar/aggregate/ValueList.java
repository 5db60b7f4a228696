package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first {@code limit} values, as {@link PackedRows} of one column. */
public record ValueList(Kind kind, int limit) implements Aggregation {
    public enum Kind {
        /** Keeps NULLs too. */
        ARRAY_AGG,
        COLLECT_LIST,
        COLLECT_SET
    }

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return new RowSlots(arguments, ignoresRepeats() || limit < Integer.MAX_VALUE) {
            @Override
            boolean @Nullable [] leftOut(Block rows) {
                return kind == Kind.ARRAY_AGG ? null : super.leftOut(rows);
            }

            @Override
            Block compact(Block rows) {
                Block kept = ignoresRepeats() ? super.compact(rows) : rows;
                return kept.slice(0, Math.min(limit, kept.rows()));
            }

            @Override
            public Column finish() {
                return bytesOf(state -> PackedRows.pack(rowsOf(state)));
            }
        };
    }

    @Override
    public boolean ignoresRepeats() {
        return kind == Kind.COLLECT_SET;
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    @Override
    public String toString() {
        return limit == Integer.MAX_VALUE ? kind.name() : kind + "[" + limit + "]";
    }
}
