package dev.mullion.sql.job;

import dev.mullion.runtime.result.GatherRows;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/**
 * Ends a plan in {@link GatherRows}. Flink's own collect sink takes no row over 2 MB, and stops the
 * TaskManager if it is cancelled before it has opened.
 */
record GatheringSink(int limit) implements DynamicTableSink, DataStreamSinkProvider {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return ChangelogMode.insertOnly();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        return this;
    }

    @Override
    public DataStreamSink<?> consumeDataStream(ProviderContext context, DataStream<RowData> rows) {
        GatherRows gather =
                new GatherRows(((InternalTypeInfo<?>) rows.getType()).toRowType(), limit);
        return rows.transform(asSummaryString(), Types.VOID, gather)
                .setParallelism(rows.getParallelism())
                .sinkTo(new DiscardingSink<>())
                .setParallelism(rows.getParallelism());
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "Gathered rows";
    }
}
