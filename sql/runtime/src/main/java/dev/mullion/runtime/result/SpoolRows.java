package dev.mullion.runtime.result;

import dev.mullion.store.io.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/**
 * Returns a result of any size to a client in another process. An accumulator lists its pieces: a
 * small one as bytes, and a large one as the name of a file. Flink keeps the accumulators of only
 * those attempts that finished, so a task that is run again adds no row twice.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class SpoolRows extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<RowData, Void> {
    private static final long serialVersionUID = 1;
    private static final String ACCUMULATOR = "mullion.pieces";
    private static final int INLINE_BYTES = 64 << 10;
    private static final int FILE_BYTES = 4 << 20;

    private final RowDataSerializer serializer;
    private final Location directory;
    private final ListAccumulator<Serializable> pieces = new ListAccumulator<>();
    private transient DataOutputSerializer rows;

    public SpoolRows(RowType type, Location directory) {
        this.serializer = new RowDataSerializer(type);
        this.directory = directory;
    }

    /** The pieces among the accumulators of a finished job, each worker's in their order. */
    public static List<?> pieces(Map<String, Object> accumulators) {
        return (List<?>) accumulators.getOrDefault(ACCUMULATOR, List.of());
    }

    /** At least one row. */
    public static List<RowData> read(Object piece, RowType type, Location directory)
            throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes(piece, directory));
        RowDataSerializer serializer = new RowDataSerializer(type);
        List<RowData> rows = new ArrayList<>();
        while (in.available() > 0) {
            rows.add(serializer.deserialize(in));
        }
        return rows;
    }

    private static byte[] bytes(Object piece, Location directory) throws IOException {
        if (piece instanceof byte[] inline) {
            return inline;
        }
        Location file = directory.resolve((String) piece);
        try (InputStream in = file.files().newInputStream(file.path())) {
            return in.readAllBytes();
        }
    }

    @Override
    public void open() throws Exception {
        super.open();
        rows = new DataOutputSerializer(INLINE_BYTES);
    }

    @Override
    public void processElement(StreamRecord<RowData> row) throws IOException {
        serializer.serialize(row.getValue(), rows);
        if (rows.length() >= FILE_BYTES) {
            writeFile();
        }
    }

    @Override
    public void finish() throws IOException {
        if (rows.length() > INLINE_BYTES) {
            writeFile();
        } else if (rows.length() > 0) {
            pieces.add(rows.getCopyOfBuffer());
        }
        getRuntimeContext().addAccumulator(ACCUMULATOR, pieces);
    }

    private void writeFile() throws IOException {
        String name = UUID.randomUUID().toString();
        Location file = directory.resolve(name);
        try (OutputStream out = file.files().newOutputStream(file.path(), false)) {
            out.write(rows.getSharedBuffer(), 0, rows.length());
        }
        pieces.add(name);
        rows.clear();
    }
}
