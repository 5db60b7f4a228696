package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.scan.ScanRequest;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns stored rows into a query's.
 *
 * @param positions where {@code layout} has each requested column
 * @param keys the query's filter, as far as it is on keys that the layout has
 */
record ScanOutput(RunLayout layout, List<Integer> positions, Filter keys) implements Serializable {

    /**
     * @param layout some columns of {@code index}, all of whose columns the other arguments count
     */
    static ScanOutput of(RunLayout index, RunLayout layout, List<Integer> requested, Filter keys) {
        Map<RunLayout.Part, Integer> places = places(layout.columns());
        return new ScanOutput(
                layout,
                requested.stream().map(index.columns()::get).map(places::get).toList(),
                keys.renumber(at -> places.getOrDefault(index.columns().get(at), RunLayout.NONE)));
    }

    /** Reads this layout's columns, under a filter that counts all those of the index. */
    ParquetScan.Layout read(Location directory, RunLayout index, boolean carries, Filter filter) {
        List<ParquetField> all = index.fields();
        List<Integer> columns =
                layout.fields().stream()
                        .limit(carries ? all.size() : layout.width())
                        .map(places(all)::get)
                        .toList();
        return new ParquetScan.Layout(
                directory, all, new ScanRequest(columns, filter, Long.MAX_VALUE));
    }

    Block apply(Block stored) {
        Block live = withoutUnwantedOverflows(layout.withoutTombstones(stored, false));
        Column[] columns = new Column[positions.size()];
        for (int index = 0; index < columns.length; index++) {
            int at = positions.get(index);
            RunLayout.Part part = layout.columns().get(at);
            columns[index] =
                    part.carry() == null
                            ? live.column(at)
                            : Sums.of(layout, live, at).read(part.column(), part.type());
        }
        return new Block(live.rows(), columns);
    }

    /** One key's overflow must not fail a query for other keys. */
    private Block withoutUnwantedOverflows(Block block) {
        if (block.width() == layout.width()) {
            return block;
        }
        return Blocks.filter(
                block,
                row ->
                        !hasCarry(block, row)
                                || keys.mayMatch(
                                        at ->
                                                ColumnStatistics.ofValue(
                                                        1,
                                                        Scalars.get(
                                                                block.column(at),
                                                                row,
                                                                layout.columns().get(at).type()))));
    }

    private boolean hasCarry(Block block, int row) {
        for (int carry = layout.width(); carry < block.width(); carry++) {
            if (((LongColumn) block.column(carry)).values()[row] != 0) {
                return true;
            }
        }
        return false;
    }

    private static <T> Map<T, Integer> places(List<T> items) {
        return IntStream.range(0, items.size())
                .boxed()
                .collect(Collectors.toMap(items::get, at -> at));
    }
}
