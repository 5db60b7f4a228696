package dev.mullion.runtime.window;

import dev.mullion.columnar.window.ForeignAggregate;
import dev.mullion.columnar.window.RowAggregator;
import dev.mullion.columnar.window.WindowCall;
import dev.mullion.columnar.window.WindowPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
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
    private final RowType stateType;
    private transient @Nullable List<AggsHandleFunction> handlers;

    public FlinkAggregate(
            GeneratedAggsHandleFunction code,
            Removal removal,
            RowType argumentTypes,
            RowType resultType,
            RowType stateType) {
        this.stateType = stateType;
        this.code = code;
        this.removal = removal;
        this.argumentTypes = argumentTypes;
        this.resultType = resultType;
    }

    /** Opens a plan's functions on a worker. Closing the results closes them. */
    static void openAll(WindowPlan plan, RuntimeContext context, Consumer<AutoCloseable> opened)
            throws Exception {
        for (WindowCall call : plan.calls()) {
            if (call instanceof ForeignAggregate foreign
                    && foreign.factory() instanceof FlinkAggregate aggregate) {
                opened.accept(aggregate.open(context));
            }
        }
    }

    private AutoCloseable open(RuntimeContext context) throws Exception {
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
                ? new MergingAggregator(
                        opened.get(0), opened.get(1), argumentTypes, resultType, stateType)
                : new HandlerAggregator(
                        opened.get(0), removal, argumentTypes, resultType, stateType);
    }
}
