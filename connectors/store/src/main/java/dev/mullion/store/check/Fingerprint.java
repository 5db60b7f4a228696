package dev.mullion.store.check;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.Location;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;

/** The rows that a query finds in some files of an index, whatever their order and their runs. */
record Fingerprint(long rows, long hash) {
    static Fingerprint of(Location directory, RunLayout layout, List<DataFile> files)
            throws IOException {
        long rows = 0;
        long hash = 0;
        try (BlockReader reader = merged(directory, layout, files)) {
            for (Block block = reader.next(); block != null; block = reader.next()) {
                rows += block.rows();
                hash += Arrays.stream(hashes(layout, layout.withCarries(block))).sum();
            }
        }
        return new Fingerprint(rows, hash);
    }

    /** Each index loses its tombstones in its own time, so none are read. */
    static BlockReader merged(Location directory, RunLayout layout, List<DataFile> files) {
        if (files.isEmpty()) {
            return () -> null;
        }
        Merge merge =
                layout.groups()
                        ? Merge.of(directory, layout, files, Filter.none())
                        : Merge.inTurn(directory, layout, files);
        return merge.open().map(block -> layout.withoutTombstones(block, false));
    }

    private static long[] hashes(RunLayout layout, Block block) {
        Column[] columns = block.columns().clone();
        List<SortKey> compared = new ArrayList<>();
        List<ParquetField> fields = layout.fields();
        for (int at = 0; at < columns.length; at++) {
            SqlType type = fields.get(at).type();
            if (type.holdsSets()) {
                columns[at] = contents((BytesColumn) columns[at], type);
                type = SqlType.BIGINT;
            } else if (type.approximate() && isSum(layout, at)) {
                // Its digits depend on the order of its additions.
                columns[at] = new LongColumn(new long[block.rows()], columns[at].nulls());
            }
            compared.add(SortKey.ascending(at, type.columnType()));
        }
        return RowHasher.hash(new Block(block.rows(), columns), compared);
    }

    private static boolean isSum(RunLayout layout, int at) {
        return layout.columns().get(at).column().aggregation() == AggregateWord.SUM;
    }

    /** A set has more than one encoding. */
    private static Column contents(BytesColumn sets, SqlType type) {
        long[] contents = new long[sets.size()];
        for (int row = 0; row < contents.length; row++) {
            if (sets.isNull(row)) {
                continue;
            }
            if (type.equals(SqlType.HLL)) {
                contents[row] =
                        Hll.read(sets.data(), sets.start(row), sets.length(row)).cardinality();
            } else {
                PrimitiveIterator.OfLong members =
                        Bitmap64.read(sets.data(), sets.start(row), sets.length(row)).iterator();
                while (members.hasNext()) {
                    contents[row] = RowHasher.mix(contents[row] + members.nextLong()) + 1;
                }
            }
        }
        return new LongColumn(contents, sets.nulls());
    }
}
