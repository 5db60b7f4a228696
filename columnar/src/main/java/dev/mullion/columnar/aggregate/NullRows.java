package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import org.jspecify.annotations.Nullable;

/** The rows that an aggregate leaves out. */
final class NullRows {
    private NullRows() {}

    /** Flags each row with a NULL argument, or is null if no argument can be. */
    static boolean @Nullable [] of(Block arguments) {
        if (arguments.width() == 0) {
            return null;
        }
        Column first = arguments.column(0);
        for (int other = 1; other < arguments.width(); other++) {
            first = Columns.alsoNullWhere(first, arguments.column(other).nulls());
        }
        return first.nulls();
    }
}
