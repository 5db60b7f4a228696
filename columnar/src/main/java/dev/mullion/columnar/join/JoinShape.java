package dev.mullion.columnar.join;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.sort.SortKey;
import java.io.Serializable;
import java.util.List;

/**
 * A join's kind, the columns of its inputs, and its equalities. With none, every pair is a
 * candidate.
 */
public record JoinShape(
        JoinKind kind, List<ColumnType> leftTypes, List<ColumnType> rightTypes, List<Key> keys)
        implements Serializable {
    private static final int TEXT_BYTES = 24;

    /**
     * An equality of two columns with one encoding.
     *
     * @param nullSafe whether NULL matches NULL
     */
    public record Key(int left, int right, boolean nullSafe) implements Serializable {
        public int column(Side side) {
            return side.pick(left, right);
        }
    }

    public List<ColumnType> types(Side side) {
        return side.pick(leftTypes, rightTypes);
    }

    public List<SortKey> keysOf(Side side) {
        return keys.stream().map(key -> SortKey.ascending(key.column(side), type(key))).toList();
    }

    /** A guess at the size of one row. */
    public int rowBytes(Side side) {
        return types(side).stream().mapToInt(type -> type.isLong() ? Long.BYTES : TEXT_BYTES).sum();
    }

    ColumnType type(Key key) {
        return leftTypes.get(key.left());
    }
}
