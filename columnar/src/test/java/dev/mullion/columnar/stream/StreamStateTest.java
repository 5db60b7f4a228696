package dev.mullion.columnar.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Savepoints hold these bytes, and find a partition by this bin. A change makes them unreadable.
 */
class StreamStateTest {

    @Test
    void keepsItsEncodings() {
        BytesColumnBuilder texts = new BytesColumnBuilder();
        texts.append(new byte[] {'a', 'b'});
        texts.appendNull();
        Block rows = new Block(2, new LongColumn(new long[] {7, 9}, null), texts.build());
        List<SortKey> keys =
                List.of(
                        SortKey.ascending(0, ColumnType.INTEGER),
                        SortKey.ascending(1, ColumnType.BYTES));

        assertThat(PartitionKey.of(rows, keys))
                .extracting(key -> key.bin() + " " + HexFormat.of().formatHex(key.bytes()))
                .containsExactly("49 01000000000000000701000000026162", "65 01000000000000000900");
        assertThat(HexFormat.of().formatHex(new BlockCodec().encode(rows)))
                .isEqualTo(
                        "0200000002000000"
                                + "000700000000000000010002"
                                + "0300010000000000000000010001"
                                + "020000000200000002000000000000000100fe6162");
    }
}
