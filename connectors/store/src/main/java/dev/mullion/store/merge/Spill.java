package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.store.activity.Count;
import dev.mullion.store.io.TemporaryFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Blocks set aside in a temporary file, which is made when needed and goes with its process. */
public final class Spill implements Closeable {
    private final BlockCodec codec = new BlockCodec();
    private @Nullable FileChannel file;
    private long size;

    /** Where a block is. */
    public record Ticket(long position, int length) {}

    public Ticket write(Block block) throws IOException {
        byte[] encoded = codec.encode(block);
        Channels.newOutputStream(file().position(size)).write(encoded);
        size += encoded.length;
        Count.SPILL_BYTES.add(encoded.length);
        return new Ticket(size - encoded.length, encoded.length);
    }

    public Block read(Ticket ticket) throws IOException {
        byte[] encoded = new byte[ticket.length()];
        Channels.newInputStream(file().position(ticket.position()))
                .readNBytes(encoded, 0, encoded.length);
        return codec.decode(encoded);
    }

    /** Forgets all blocks. More may be written. */
    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
            file = null;
            size = 0;
        }
    }

    private FileChannel file() throws IOException {
        if (file == null) {
            file = TemporaryFile.open();
        }
        return file;
    }
}
