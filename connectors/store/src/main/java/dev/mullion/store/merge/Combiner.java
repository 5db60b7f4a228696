package dev.mullion.store.merge;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.scan.Blocks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Turns the rows of a block into a run: sorted, and with equal keys merged if the layout groups. Of
 * two rows the later in the block is the newer. An instance belongs to one thread.
 */
public final class Combiner {
    private final RunLayout layout;
    private final List<SortKey> key;
    private final BlockSorter sorter = new BlockSorter();

    /** Whether keys repeated in the last block, which is the best guess for the next. */
    private boolean repeats = true;

    private int lastGroups;

    public Combiner(RunLayout layout) {
        this.layout = layout;
        key = layout.key();
    }

    /** The rows in the order of their keys. */
    public int[] order(Block block) {
        return key.isEmpty()
                ? Columns.sequence(0, block.rows())
                : sorter.sort(block, List.of(), key).rows();
    }

    /** Makes a run of rows that come in any order. */
    public Block merge(Block block) {
        return layout.groups() ? fold(block, group(block), false) : block.gather(order(block));
    }

    /** Like {@link #merge}, for rows that hold the arguments of a view's aggregates. */
    public Block aggregate(Block arguments) {
        return fold(arguments, group(arguments), true);
    }

    /** Merges stretches of runs, the oldest first. */
    Block mergeRuns(List<Block> runs) {
        if (runs.size() == 1) {
            return runs.get(0);
        }
        Block block = layout.concat(runs.stream().map(Blocks::tight).toList());
        if (!layout.groups()) {
            return merge(block);
        }
        int first = runs.get(0).rows();
        boolean lopsided = first >= 16L * (block.rows() - first);
        return fold(
                block,
                lopsided
                        ? Groups.byInserting(block, first, key, sorter)
                        : Groups.bySorting(block, key, sorter),
                false);
    }

    private Groups group(Block block) {
        if (key.isEmpty()) {
            return new Groups(1, new int[block.rows()]);
        }
        Groups groups =
                repeats
                        ? Groups.byHashing(block, key, sorter, Math.min(lastGroups, block.rows()))
                        : Groups.bySorting(block, key, sorter);
        lastGroups = groups.count();
        repeats = lastGroups <= block.rows() / 3;
        return groups;
    }

    private Block fold(Block block, Groups groups, boolean arguments) {
        int[] winners = groups.last();
        if (groups.count() == block.rows() && !arguments) {
            return block.gather(winners);
        }
        if (layout.sequence() != RunLayout.NONE) {
            winners =
                    groups.greatest(
                            block.column(layout.sequence()),
                            layout.columns().get(layout.sequence()).type());
        }
        List<Column> columns = new ArrayList<>();
        List<Sums> sums = new ArrayList<>();
        for (RunLayout.Part part : layout.columns()) {
            if (part.carry() == null) {
                columns.add(fold(part, block.column(columns.size()), groups, winners, arguments));
            } else {
                Sums sum = Sums.of(layout, block, columns.size()).fold(groups, part.type());
                sums.add(sum);
                columns.add(sum.values());
            }
        }
        if (sums.stream().anyMatch(Sums::hasCarry)) {
            Column zeros = new LongColumn(new long[groups.count()], null);
            sums.forEach(sum -> columns.add(Objects.requireNonNullElse(sum.carries(), zeros)));
        }
        return new Block(groups.count(), columns.toArray(Column[]::new));
    }

    private static Column fold(
            RunLayout.Part part, Column values, Groups groups, int[] winners, boolean arguments) {
        ColumnType type = arguments ? part.column().type().columnType() : part.type();
        return switch (Objects.requireNonNullElse(
                part.column().aggregation(), AggregateWord.REPLACE)) {
            case REPLACE -> values.gather(winners);
            case REPLACE_IF_NOT_NULL -> values.gather(groups.lastNotNull(values, winners));
            case SUM -> groups.fold(AggregateKind.SUM, type, values);
            case MIN -> groups.fold(AggregateKind.MIN, type, values);
            case MAX -> groups.fold(AggregateKind.MAX, type, values);
            case COUNT ->
                    groups.fold(arguments ? AggregateKind.COUNT : AggregateKind.SUM, type, values);
            case BITMAP_UNION -> groups.fold(AggregateKind.BITMAP_UNION, type, values);
            case HLL_UNION -> groups.fold(AggregateKind.HLL_UNION, type, values);
            case BITMAP_OF ->
                    groups.fold(
                            arguments ? AggregateKind.BITMAP_OF : AggregateKind.BITMAP_UNION,
                            type,
                            values);
            case HLL_OF ->
                    groups.fold(
                            arguments ? AggregateKind.HLL_OF : AggregateKind.HLL_UNION,
                            type,
                            values);
        };
    }
}
