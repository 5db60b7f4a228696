package dev.mullion.sql.job;

import dev.mullion.connector.sink.PlanEnd;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Ends a plan in an operator that returns its rows in an accumulator. Flink's own collect sink
 * takes no row over 2 MB, and stops the TaskManager if it is cancelled before it has opened.
 */
public record GatheringSink(Function<RowType, OneInputStreamOperator<RowData, Void>> gatherer)
        implements PlanEnd {

    @Override
    public DataStreamSink<?> consumeDataStream(ProviderContext context, DataStream<RowData> rows) {
        var gather = gatherer.apply(((InternalTypeInfo<?>) rows.getType()).toRowType());
        return rows.transform(asSummaryString(), Types.VOID, gather)
                .setParallelism(rows.getParallelism())
                .sinkTo(new DiscardingSink<>())
                .setParallelism(rows.getParallelism());
    }

    @Override
    public String asSummaryString() {
        return "Gathered rows";
    }
}
