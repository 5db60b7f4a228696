package dev.mullion.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.ColumnFiller;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.table.BucketHash;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hashing a block must agree with Paimon's own row, by which filters find a key's bucket. */
class BucketHashTest {
    static Stream<List<SqlType>> keys() {
        return Stream.of(
                List.of(SqlType.BIGINT),
                List.of(SqlType.DATE, SqlType.decimal(9, 2), SqlType.INT),
                Collections.nCopies(56, SqlType.INT),
                Collections.nCopies(57, SqlType.INT),
                List.of(SqlType.STRING),
                List.of(SqlType.STRING, SqlType.DATE, SqlType.STRING, SqlType.INT),
                List.of(SqlType.decimal(38, 5)),
                List.of(SqlType.datetime(6), SqlType.STRING, SqlType.DATE, SqlType.decimal(9, 2)));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void blocksAndSingleKeysAgree(List<SqlType> types) {
        BucketHash hash = new BucketHash(types);
        for (int seed = 0; seed < 10; seed++) {
            List<List<Object>> rows = RandomValues.generate(new Random(seed), types, 50);
            Column[] columns = new Column[types.size()];
            Arrays.setAll(columns, index -> column(rows, index, types.get(index)));
            Block block = new Block(50, columns).gather(new Random(seed).ints(80, 0, 50).toArray());
            int[] expected = new int[block.rows()];
            Arrays.setAll(
                    expected,
                    row ->
                            hash.bucket(
                                    IntStream.range(0, types.size())
                                            .mapToObj(
                                                    at ->
                                                            Scalars.get(
                                                                    block.column(at),
                                                                    row,
                                                                    types.get(at).columnType()))
                                            .toArray(),
                                    1000));

            assertThat(hash.buckets(block, 1000)).isEqualTo(expected);
        }
    }

    private static Column column(List<List<Object>> rows, int index, SqlType type) {
        ColumnFiller filler = new ColumnFiller(type, ZoneOffset.UTC);
        for (List<Object> row : rows) {
            if (row.get(index) instanceof String text) {
                filler.addText(text);
            } else {
                filler.addNull();
            }
        }
        return filler.build();
    }
}
