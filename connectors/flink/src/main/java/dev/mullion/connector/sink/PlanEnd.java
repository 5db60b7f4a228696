package dev.mullion.connector.sink;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;

/** An immutable sink that is no table, and takes the rows of one query as a DataStream. */
public interface PlanEnd extends DynamicTableSink, DataStreamSinkProvider {
    @Override
    default ChangelogMode getChangelogMode(ChangelogMode requested) {
        return ChangelogMode.insertOnly();
    }

    @Override
    default SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        return this;
    }

    @Override
    default DynamicTableSink copy() {
        return this;
    }
}
