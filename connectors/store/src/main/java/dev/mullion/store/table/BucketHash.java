package dev.mullion.store.table;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.scan.Scalars;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.bucket.DefaultBucketFunction;
import org.jspecify.annotations.Nullable;

/** Paimon's bucket function over a table's distribution columns. It belongs to one thread. */
public final class BucketHash {
    private final DefaultBucketFunction function = new DefaultBucketFunction();
    private final int[] positions;
    private final ColumnType[] types;
    private final PaimonRow key;

    public BucketHash(TableDefinition table) {
        positions = table.distribution().columns().stream().mapToInt(table::position).toArray();
        List<SqlType> declared =
                Arrays.stream(positions).mapToObj(at -> table.columns().get(at).type()).toList();
        types = declared.stream().map(SqlType::columnType).toArray(ColumnType[]::new);
        key = new PaimonRow(declared.stream().map(PaimonLayout::physicalType).toList());
    }

    /** The bucket of a key, given as one scalar for each distribution column. */
    public int bucket(@Nullable Object[] values, int buckets) {
        return function.bucket(key.of(values), buckets);
    }

    /** The bucket of each row of a block that has all the table's columns. */
    public int[] buckets(Block block, int buckets) {
        int[] result = new int[block.rows()];
        @Nullable Object[] values = new Object[positions.length];
        for (int row = 0; row < result.length; row++) {
            for (int part = 0; part < positions.length; part++) {
                values[part] = Scalars.get(block.column(positions[part]), row, types[part]);
            }
            result[row] = bucket(values, buckets);
        }
        return result;
    }
}
