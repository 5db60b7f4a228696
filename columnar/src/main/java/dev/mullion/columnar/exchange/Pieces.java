package dev.mullion.columnar.exchange;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.Buckets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a batch into one encoded block for each bin or range that has rows in it. Every shuffled row
 * passes through here, so values go straight to their places in arrays that are reused.
 */
public final class Pieces {
    public interface Receiver {
        void accept(int slot, int rows, byte[] encoded);
    }

    private final int slots;
    private final Function<Block, int[]> slotsOfRows;
    private final BlockCodec codec = new BlockCodec();
    private int[] places = {};
    private long[][] values = {};

    public Pieces(int slots, Function<Block, int[]> slotsOfRows) {
        this.slots = slots;
        this.slotsOfRows = slotsOfRows;
    }

    public void cut(List<Block> batch, Receiver receiver) {
        int rows = batch.stream().mapToInt(Block::rows).sum();
        int width = batch.get(0).width();
        if (places.length < rows) {
            places = new int[rows + rows / 8];
            values = new long[width][0];
        }
        int[] ends = place(batch, rows);
        Column[] columns = new Column[width];
        Arrays.setAll(
                columns,
                column ->
                        arrange(
                                batch.stream().map(block -> block.column(column)).toList(),
                                column));
        Block arranged = new Block(places.length, columns);
        for (int slot = 0, start = 0; slot < slots; start = ends[slot++]) {
            if (ends[slot] > start) {
                receiver.accept(
                        slot, ends[slot] - start, codec.encode(arranged, start, ends[slot]));
            }
        }
    }

    /** Gives each row its place in the order of slots, and returns where each slot ends. */
    private int[] place(List<Block> batch, int rows) {
        int at = 0;
        for (Block block : batch) {
            System.arraycopy(slotsOfRows.apply(block), 0, places, at, block.rows());
            at += block.rows();
        }
        return Buckets.replaceByPlaces(places, rows, slots);
    }

    private Column arrange(List<Column> parts, int column) {
        boolean[] flags = arrangeNulls(parts);
        if (!(parts.get(0) instanceof LongColumn)) {
            BytesColumn joined = (BytesColumn) Columns.concat(parts);
            int[] target = new int[places.length];
            for (int row = 0; row < joined.size(); row++) {
                target[places[row]] = joined.ids()[row];
            }
            return new BytesColumn(joined.dictionary(), target, flags);
        }
        if (values[column].length == 0) {
            values[column] = new long[places.length];
        }
        int at = 0;
        for (Column part : parts) {
            move(((LongColumn) part).values(), at, values[column]);
            at += part.size();
        }
        return new LongColumn(values[column], flags);
    }

    private void move(long[] source, int firstRow, long[] target) {
        int[] to = places;
        for (int row = 0; row < source.length; row++) {
            target[to[firstRow + row]] = source[row];
        }
    }

    private boolean @Nullable [] arrangeNulls(List<Column> parts) {
        if (parts.stream().allMatch(part -> part.nulls() == null)) {
            return null;
        }
        boolean[] target = new boolean[places.length];
        int at = 0;
        for (Column part : parts) {
            boolean[] source = part.nulls();
            for (int row = 0; source != null && row < source.length; row++) {
                target[places[at + row]] = source[row];
            }
            at += part.size();
        }
        return target;
    }
}
