package dev.mullion.connector.export;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.definition.SqlType;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** The format of an exported file, of which each worker writes a part. */
public interface Encoding extends Serializable {
    /** One worker's rows. */
    interface Part extends Closeable {
        void write(Block block) throws IOException;

        void finish() throws IOException;
    }

    /** The columns of the file, whose names differ. */
    record Columns(List<String> names, List<SqlType> types) implements Serializable {}

    /**
     * @param first whether the whole file starts with this part
     */
    Part open(Path part, Columns columns, boolean first) throws IOException;

    /** Returns a file beside the parts that holds them all, in order. */
    Path join(List<Path> parts, Columns columns) throws IOException;
}
