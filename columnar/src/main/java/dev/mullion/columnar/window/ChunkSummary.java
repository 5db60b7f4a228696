package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What every worker on a split partition knows of a chunk, whether or not it has the rows. */
public final class ChunkSummary {
    private final int rows;
    private final Block ends;
    private final List<MarkCount> marks;
    private final List<Block> callSummaries;

    ChunkSummary(int rows, Block ends, List<MarkCount> marks, List<Block> callSummaries) {
        this.rows = rows;
        this.ends = ends;
        this.marks = marks;
        this.callSummaries = callSummaries;
    }

    int rows() {
        return rows;
    }

    Block ends() {
        return ends;
    }

    MarkCount marks(int rule) {
        return marks.get(rule);
    }

    Block ofCall(int call) {
        return callSummaries.get(call);
    }

    public byte[] encode(BlockCodec codec) {
        List<byte[]> blocks = new ArrayList<>(List.of(codec.encode(ends)));
        callSummaries.forEach(block -> blocks.add(codec.encode(block)));
        int numbers = 2 + 4 * marks.size() + blocks.size();
        ByteBuffer out =
                ByteBuffer.allocate(
                        numbers * Integer.BYTES
                                + blocks.stream().mapToInt(block -> block.length).sum());
        out.putInt(rows).putInt(marks.size());
        for (MarkCount count : marks) {
            out.putInt(count.atStart() ? 1 : 0).putInt(count.inner());
            out.putInt(count.firstInner()).putInt(count.lastInner());
        }
        blocks.forEach(block -> out.putInt(block.length).put(block));
        return out.array();
    }

    public static ChunkSummary decode(byte[] encoded, BlockCodec codec) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        int rows = in.getInt();
        List<MarkCount> marks = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            marks.add(new MarkCount(in.getInt() == 1, in.getInt(), in.getInt(), in.getInt()));
        }
        List<Block> blocks = new ArrayList<>();
        while (in.hasRemaining()) {
            byte[] block = new byte[in.getInt()];
            in.get(block);
            blocks.add(codec.decode(block));
        }
        return new ChunkSummary(rows, blocks.get(0), marks, blocks.subList(1, blocks.size()));
    }
}
