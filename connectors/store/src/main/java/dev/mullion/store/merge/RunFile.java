package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.PaimonLayout;
import java.io.Closeable;
import java.io.IOException;

/** A data file that is being written. Closing it before it is finished removes it. */
public final class RunFile implements Closeable {
    private final RunLayout layout;
    private final DataFile.Bucket bucket;
    private final String name;
    private final Location location;
    private final ParquetWriter writer;
    private boolean finished;

    public RunFile(Location directory, RunLayout layout, DataFile.Bucket bucket)
            throws IOException {
        this.layout = layout;
        this.bucket = bucket;
        name = PaimonLayout.newFileName(bucket);
        location = directory.resolve(PaimonLayout.path(bucket, name));
        writer = new ParquetWriter(location, layout.fields());
    }

    /** Adds the rows that {@code order} lists, in row groups of their own. */
    public void append(Block block, int[] order) throws IOException {
        writer.append(layout.withCarries(block), order);
    }

    public boolean isEmpty() {
        return writer.rows() == 0;
    }

    /** Makes the file durable. It has no sequence numbers yet. */
    public DataFile finish() throws IOException {
        ParquetWriter.Written written = writer.finish();
        finished = true;
        return new DataFile(
                bucket, name, written.bytes(), written.rows(), written.statistics(), 0, 0);
    }

    @Override
    public void close() throws IOException {
        try {
            writer.close();
        } finally {
            if (!finished) {
                location.deleteQuietly();
            }
        }
    }
}
