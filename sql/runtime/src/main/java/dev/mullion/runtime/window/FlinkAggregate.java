package dev.mullion.runtime.window;

import dev.mullion.columnar.window.RowAggregator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.table.runtime.dataview.PerKeyStateDataViewStore;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.generated.GeneratedAggsHandleFunction;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A UDAF or one of Flink's own aggregates, as Flink's code generator compiled it. */
public final class FlinkAggregate implements RowAggregator.Factory {
    /** How rows leave the frame. */
    public enum Removal {
        /** They do not; the frame is added again. */
        NONE,
        /** By the function's {@code retract}. */
        RETRACT,
        /** By merging partial results that leave them out. */
        MERGE
    }

    private final GeneratedAggsHandleFunction code;
    private final Removal removal;
    private final RowType argumentTypes;
    private final RowType resultType;
    private transient @Nullable List<AggsHandleFunction> handlers;

    public FlinkAggregate(
            GeneratedAggsHandleFunction code,
            Removal removal,
            RowType argumentTypes,
            RowType resultType) {
        this.code = code;
        this.removal = removal;
        this.argumentTypes = argumentTypes;
        this.resultType = resultType;
    }

    /** Opens the function on a worker. Closing the result closes it. */
    AutoCloseable open(RuntimeContext context) throws Exception {
        List<AggsHandleFunction> opened = new ArrayList<>();
        while (opened.size() < (removal == Removal.MERGE ? 2 : 1)) {
            AggsHandleFunction handler = code.newInstance(context.getUserCodeClassLoader());
            handler.open(new PerKeyStateDataViewStore(context));
            opened.add(handler);
        }
        handlers = opened;
        return () -> {
            for (AggsHandleFunction handler : opened) {
                handler.close();
            }
        };
    }

    @Override
    public RowAggregator create() {
        List<AggsHandleFunction> opened = Objects.requireNonNull(handlers, "not open");
        return removal == Removal.MERGE
                ? new MergingAggregator(opened.get(0), opened.get(1), argumentTypes, resultType)
                : new HandlerAggregator(opened.get(0), removal, argumentTypes, resultType);
    }
}
