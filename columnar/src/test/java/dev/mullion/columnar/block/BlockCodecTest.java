package dev.mullion.columnar.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.columnar.RandomBlocks;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BlockCodecTest {
    private final BlockCodec codec = new BlockCodec();

    @Property(tries = 300, seed = "2")
    void decodesBlocksAsTheirConcatenation(@ForAll Random random) {
        List<ColumnType> types = RandomBlocks.types(random);
        List<Block> blocks =
                Stream.generate(() -> RandomBlocks.block(random, types))
                        .limit(1 + random.nextInt(4))
                        .toList();
        List<String> rows =
                blocks.stream().flatMap(block -> RandomBlocks.rows(block).stream()).toList();

        Block decoded = codec.decode(blocks.stream().map(codec::encode).toList());

        assertThat(RandomBlocks.rows(decoded)).isEqualTo(rows);
        assertThat(RandomBlocks.rows(Block.concat(blocks))).isEqualTo(rows);
    }
}
