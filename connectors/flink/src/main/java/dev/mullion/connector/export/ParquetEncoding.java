package dev.mullion.connector.export;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Parquet, with each column in its own type. */
public record ParquetEncoding() implements Encoding {
    private static final long GROUP_BYTES = 16 << 20;

    @Override
    public Part open(Path part, Columns columns, boolean first) throws IOException {
        return new RowGroups(writer(part, columns));
    }

    @Override
    public Path join(List<Path> parts, Columns columns) throws IOException {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        Path whole = parts.get(0).resolveSibling("whole");
        try (ParquetWriter out = writer(whole, columns)) {
            for (Path part : parts) {
                out.appendFile(Location.local(part), Files.size(part));
                Files.delete(part);
            }
            out.finish();
        }
        return whole;
    }

    private static ParquetWriter writer(Path file, Columns columns) throws IOException {
        List<ParquetField> fields =
                IntStream.range(0, columns.names().size())
                        .mapToObj(
                                at ->
                                        new ParquetField(
                                                columns.names().get(at), columns.types().get(at)))
                        .toList();
        return ParquetWriter.exact(Files.newOutputStream(file), fields);
    }

    private static final class RowGroups implements Part {
        private final ParquetWriter out;
        private final List<Block> waiting = new ArrayList<>();
        private int rows;
        private long bytes;

        RowGroups(ParquetWriter out) {
            this.out = out;
        }

        @Override
        public void write(Block block) throws IOException {
            if (rows + block.rows() > ParquetWriter.GROUP_ROWS || bytes >= GROUP_BYTES) {
                endGroup();
            }
            waiting.add(block);
            rows += block.rows();
            bytes += block.byteSize();
        }

        @Override
        public void finish() throws IOException {
            endGroup();
            out.finish();
        }

        @Override
        public void close() throws IOException {
            out.close();
        }

        private void endGroup() throws IOException {
            if (rows > 0) {
                out.append(Block.concat(waiting), IntStream.range(0, rows).toArray());
            }
            waiting.clear();
            rows = 0;
            bytes = 0;
        }
    }
}
