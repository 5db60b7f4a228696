package dev.mullion.connector.sink;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * Turns a query's changes into those of a UNIQUE table: for each key the newest row that has not
 * been taken back, or a delete. The query need not have the table's key, so a key may have several
 * rows at once, and a row's replacement may overtake its retraction.
 */
final class Upserts extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData> {
    private static final int MAX_WAITING = 10_000;

    private final RowDataSerializer serializer;
    private final Duration retention;

    /** The current key's rows, the oldest first. */
    @SuppressWarnings("NullAway.Init")
    private transient ValueState<List<RowData>> state;

    /**
     * Deletes that are the first half of an update, by key. The second half mostly has the same
     * key, and must not lose against a tombstone with the old row's sequence value.
     */
    private final Map<Object, BinaryRowData> waiting = new LinkedHashMap<>();

    private Upserts(RowType type, Duration retention) {
        serializer = new RowDataSerializer(type);
        this.retention = retention;
    }

    /**
     * @param retention how long the rows of a key that does not change are kept; zero for ever
     */
    static DataStream<RowData> of(
            DataStream<RowData> changes, RowType type, List<Integer> key, Duration retention) {
        RowType keyType = RowType.of(key.stream().map(type::getTypeAt).toArray(LogicalType[]::new));
        var upserts =
                changes.keyBy(new Key(key, keyType), InternalTypeInfo.of(keyType))
                        .transform("Upserts", changes.getType(), new Upserts(type, retention));
        upserts.getTransformation().setParallelism(changes.getParallelism(), false);
        return upserts;
    }

    @Override
    public void open() throws Exception {
        super.open();
        var rows = new ValueStateDescriptor<>("rows", new ListSerializer<>(serializer.duplicate()));
        if (!retention.isZero()) {
            rows.enableTimeToLive(StateTtlConfig.newBuilder(retention).build());
        }
        state = getRuntimeContext().getState(rows);
    }

    @Override
    public void processElement(StreamRecord<RowData> element) throws Exception {
        RowKind kind = element.getValue().getRowKind();
        BinaryRowData row = serializer.toBinaryRow(element.getValue()).copy();
        row.setRowKind(RowKind.INSERT);
        List<RowData> rows = state.value();
        if (rows == null) {
            rows = new ArrayList<>(1);
        }
        if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
            rows.add(row);
            waiting.remove(getCurrentKey());
            emit(row);
        } else if (rows.size() > 1) {
            // A row that differs from what was added, as by now(), takes back the oldest.
            int place = Math.max(0, rows.lastIndexOf(row));
            rows.remove(place);
            if (place == rows.size()) {
                emit(rows.get(place - 1));
            }
        } else {
            rows.clear();
            delete(row, kind);
        }
        state.update(rows.isEmpty() ? null : rows);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        finish();
    }

    @Override
    public void finish() {
        waiting.values().forEach(this::emit);
        waiting.clear();
    }

    private void delete(BinaryRowData row, RowKind kind) {
        row.setRowKind(RowKind.DELETE);
        if (kind == RowKind.DELETE) {
            emit(row);
            return;
        }
        waiting.put(getCurrentKey(), row);
        if (waiting.size() > MAX_WAITING) {
            var oldest = waiting.values().iterator();
            emit(oldest.next());
            oldest.remove();
        }
    }

    private void emit(RowData row) {
        output.collect(new StreamRecord<>(row));
    }

    /** In binary form, whose hash is the same in every process. */
    private static final class Key implements KeySelector<RowData, RowData> {
        private final int[] fields;
        private final RowDataSerializer serializer;

        Key(List<Integer> fields, RowType type) {
            this.fields = fields.stream().mapToInt(Integer::intValue).toArray();
            serializer = new RowDataSerializer(type);
        }

        @Override
        public RowData getKey(RowData row) {
            BinaryRowData key =
                    serializer.toBinaryRow(ProjectedRowData.from(fields).replaceRow(row)).copy();
            key.setRowKind(RowKind.INSERT);
            return key;
        }
    }
}
