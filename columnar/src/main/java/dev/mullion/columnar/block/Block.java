package dev.mullion.columnar.block;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Rows held as columns, each with exactly {@code rows} values. A block may have no columns. */
public record Block(int rows, Column... columns) implements Serializable {
    public Column column(int index) {
        return columns[index];
    }

    public int width() {
        return columns.length;
    }

    /** The rows at {@code picks[from]} up to, but not including, {@code picks[to]}. */
    public Block gather(int[] picks, int from, int to) {
        Column[] picked = new Column[columns.length];
        Arrays.setAll(picked, index -> columns[index].gather(picks, from, to));
        return new Block(to - from, picked);
    }

    public Block gather(int[] picks) {
        return gather(picks, 0, picks.length);
    }

    public Block slice(int from, int to) {
        return from == 0 && to == rows ? this : gather(Columns.sequence(from, to));
    }

    public Block project(int[] indexes) {
        Column[] projected = new Column[indexes.length];
        Arrays.setAll(projected, index -> columns[indexes[index]]);
        return new Block(rows, projected);
    }

    /** The same rows, fit to be kept: they hold on to no text but about their own. */
    public Block compact() {
        return new Block(rows, Arrays.stream(columns).map(Columns::compact).toArray(Column[]::new));
    }

    public long byteSize() {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.byteSize();
        }
        return bytes;
    }

    /** Joins one or more blocks of the same types, end to end. */
    public static Block concat(List<Block> blocks) {
        if (blocks.size() == 1) {
            return blocks.get(0);
        }
        Column[] joined = new Column[blocks.get(0).width()];
        Arrays.setAll(
                joined,
                index -> Columns.concat(blocks.stream().map(b -> b.column(index)).toList()));
        return new Block(blocks.stream().mapToInt(Block::rows).sum(), joined);
    }
}
