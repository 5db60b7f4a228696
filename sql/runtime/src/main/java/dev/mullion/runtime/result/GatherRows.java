package dev.mullion.runtime.result;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;

/** Returns a few rows with the result of the job, in an accumulator. */
public final class GatherRows extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<RowData, Void> {
    private static final long serialVersionUID = 1;
    private static final String ACCUMULATOR = "mullion.rows";

    private final RowDataSerializer serializer;
    private final int limit;
    private final ListAccumulator<byte[]> rows = new ListAccumulator<>();

    /** The limit holds for each worker. */
    public GatherRows(RowType type, int limit) {
        this.serializer = new RowDataSerializer(type);
        this.limit = limit;
    }

    /** The rows among the accumulators of a finished job. */
    public static List<RowData> read(Map<String, Object> accumulators, RowType type)
            throws IOException {
        RowDataSerializer serializer = new RowDataSerializer(type);
        List<RowData> all = new ArrayList<>();
        for (Object bytes : (List<?>) accumulators.getOrDefault(ACCUMULATOR, List.of())) {
            all.add(InstantiationUtil.deserializeFromByteArray(serializer, (byte[]) bytes));
        }
        return all;
    }

    @Override
    public void processElement(StreamRecord<RowData> row) throws IOException {
        if (rows.getLocalValue().size() < limit) {
            rows.add(InstantiationUtil.serializeToByteArray(serializer, row.getValue()));
        }
    }

    /** An accumulator that was added earlier would be sent with every heartbeat. */
    @Override
    public void finish() {
        getRuntimeContext().addAccumulator(ACCUMULATOR, rows);
    }
}
