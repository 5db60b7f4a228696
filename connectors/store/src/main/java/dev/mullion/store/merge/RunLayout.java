package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.PhysicalColumn;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of an index's runs, or some of them, and how rows with equal keys merge. A block in
 * this layout has the columns, and after them either no carries or one for each exact sum.
 *
 * @param groups whether rows with equal keys merge
 * @param sequence the position of the column whose greatest value wins, or {@link #NONE}
 * @param deleteSign the position of the column that marks tombstones, or {@link #NONE}
 * @param droppedKeys the physical names of columns that were once keys
 */
public record RunLayout(
        List<Part> columns,
        int keyLength,
        boolean groups,
        int sequence,
        int deleteSign,
        List<String> droppedKeys)
        implements Serializable {
    public static final int NONE = -1;

    /** A column of the index, and what stores it. */
    public record Part(IndexColumn column, ParquetField field, @Nullable ParquetField carry)
            implements Serializable {
        public ColumnType type() {
            return field.type().columnType();
        }
    }

    public static RunLayout of(TableMetadata table, TableMetadata.Index index) {
        IndexDefinition definition = index.definition();
        List<Part> parts = new ArrayList<>();
        for (IndexColumn column : definition.columns()) {
            int id = index.columnIds().get(parts.size());
            parts.add(
                    new Part(
                            column,
                            table.indexing().column(id).field(),
                            PhysicalColumn.hasCarry(column)
                                    ? table.indexing().column(id + 1).field()
                                    : null));
        }
        return new RunLayout(
                parts,
                definition.keyLength(),
                definition.groups(),
                find(parts, table.definition().sequenceColumn().orElse(null)),
                find(parts, TableDefinition.DELETE_SIGN),
                table.indexing().droppedKeys().stream()
                        .map(id -> table.indexing().column(id).name())
                        .toList());
    }

    public int width() {
        return columns.size();
    }

    /** The position of the copy of a base column, or {@link #NONE}. */
    public int find(String baseColumn) {
        return find(columns, baseColumn);
    }

    /** The columns of a file, the carries last. */
    public List<ParquetField> fields() {
        return Stream.concat(
                        columns.stream().map(Part::field),
                        columns.stream().flatMap(part -> Stream.ofNullable(part.carry())))
                .toList();
    }

    /** Where a block that has carries has the one of a column. */
    public int carryPosition(int column) {
        return width()
                + (int) columns.stream().limit(column).filter(part -> part.carry() != null).count();
    }

    public List<SortKey> key() {
        return IntStream.range(0, keyLength)
                .mapToObj(at -> SortKey.ascending(at, columns.get(at).type()))
                .toList();
    }

    /**
     * The layout of some columns.
     *
     * @param merging whether to keep what a merge needs too. If not, the result has no key.
     */
    public RunLayout select(Collection<Integer> wanted, boolean merging) {
        Set<Integer> kept = new TreeSet<>(wanted);
        if (merging) {
            IntStream.range(0, keyLength).forEach(kept::add);
            kept.add(sequence);
        }
        kept.remove(NONE);
        List<Integer> positions = List.copyOf(kept);
        return new RunLayout(
                positions.stream().map(columns::get).toList(),
                merging ? keyLength : 0,
                merging && groups,
                positions.indexOf(sequence),
                positions.indexOf(deleteSign),
                merging ? droppedKeys : List.of());
    }

    /** The block with carries, which are 0 if it had none. */
    public Block withCarries(Block block) {
        Column[] all = Arrays.copyOf(block.columns(), carryPosition(width()));
        if (block.width() < all.length) {
            Arrays.fill(
                    all, block.width(), all.length, new LongColumn(new long[block.rows()], null));
        }
        return new Block(block.rows(), all);
    }

    /** Joins one or more blocks, whether or not each has carries. */
    public Block concat(List<Block> blocks) {
        boolean carries = blocks.stream().anyMatch(block -> block.width() > width());
        return Block.concat(carries ? blocks.stream().map(this::withCarries).toList() : blocks);
    }

    /** What a file's manifest entry tells of a column. */
    public static ColumnStatistics statistics(DataFile file, ParquetField field) {
        ColumnStatistics known = file.statistics().get(field.name());
        return known == null ? field.absentStatistics(file.rows()) : known;
    }

    /** What holds for a column in all of these files. */
    public static ColumnStatistics statistics(List<DataFile> files, ParquetField field) {
        return files.stream()
                .map(file -> statistics(file, field))
                .reduce(new ColumnStatistics(0, 0, null, null), ColumnStatistics::merge);
    }

    /** Whether a file is sorted by this key, and not by a longer one that the index had before. */
    public boolean isRun(DataFile file) {
        return droppedKeys.stream().noneMatch(file.statistics()::containsKey);
    }

    /**
     * The first key column that has more than one value in these files, each of which is thus
     * sorted by it; or {@link #NONE}.
     */
    int leadingKey(List<DataFile> files) {
        for (int at = 0; at < keyLength && files.stream().allMatch(this::isRun); at++) {
            Part part = columns.get(at);
            ColumnStatistics all = statistics(files, part.field());
            if (all.nulls() > 0 || all.min() == null || !Objects.deepEquals(all.min(), all.max())) {
                // Statistics do not tell where a NaN belongs.
                return part.type().kind() == ColumnType.Kind.DOUBLE ? NONE : at;
            }
        }
        return NONE;
    }

    /** Whether some sum in these files is too large for its column. Only then are carries read. */
    public boolean hasCarries(List<DataFile> files) {
        return columns.stream()
                .flatMap(part -> Stream.ofNullable(part.carry()))
                .anyMatch(carry -> files.stream().anyMatch(file -> !allZero(file, carry)));
    }

    public boolean hasTombstones(List<DataFile> files) {
        return deleteSign != NONE
                && files.stream().anyMatch(file -> !allZero(file, columns.get(deleteSign).field()));
    }

    /**
     * Drops the tombstones.
     *
     * @param keepSequenced whether to keep those that have a sequence value, which must still beat
     *     a row that arrives later with a lower one
     */
    public Block withoutTombstones(Block block, boolean keepSequenced) {
        if (deleteSign == NONE) {
            return block;
        }
        long[] signs = ((LongColumn) block.column(deleteSign)).values();
        Column guards = keepSequenced && sequence != NONE ? block.column(sequence) : null;
        return Blocks.filter(
                block, row -> signs[row] == 0 || (guards != null && !guards.isNull(row)));
    }

    private static boolean allZero(DataFile file, ParquetField field) {
        ColumnStatistics known = statistics(file, field);
        return Objects.equals(known.min(), 0L) && Objects.equals(known.max(), 0L);
    }

    private static int find(List<Part> parts, @Nullable String baseColumn) {
        return IntStream.range(0, parts.size())
                .filter(at -> parts.get(at).column().copies(baseColumn))
                .findFirst()
                .orElse(NONE);
    }
}
