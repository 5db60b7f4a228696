package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A join's kind, the columns of its inputs, and its one or more equalities. */
public record JoinShape(
        JoinKind kind, List<ColumnType> leftTypes, List<ColumnType> rightTypes, List<Key> keys)
        implements Serializable {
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
        return keys.stream()
                .map(key -> SortKey.ascending(key.column(side), type(key)))
                .toList();
    }

    ColumnType type(Key key) {
        return leftTypes.get(key.left());
    }
}
