package dev.mullion.udf.aggregates;

import dev.mullion.columnar.UserError;
import java.util.Set;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.FunctionRequirement;
import org.jspecify.annotations.Nullable;

/**
 * A window function as an aggregate of the rows up to the current one. Flink reads one value after
 * each step of the frame, so rows that come with no reading between them tie.
 */
abstract class RunningFunction<T, S extends RunningFunction.Rows> extends AggregateFunction<T, S> {
    private static final long serialVersionUID = 1;

    private final String name;
    private transient @Nullable FlinkFrame frame;

    /** What every such accumulator has. */
    public static class Rows {
        public long count;

        /** Whether a row has come since the value was read. It never outlasts a step. */
        transient boolean unread;
    }

    RunningFunction(String name) {
        this.name = name;
    }

    @Override
    public final Set<FunctionRequirement> getRequirements() {
        return Set.of(FunctionRequirement.OVER_WINDOW_ONLY);
    }

    final FlinkFrame frame() {
        frame = frame == null ? FlinkFrame.current() : frame;
        if (frame == FlinkFrame.OTHER) {
            throw wrongFrame();
        }
        return frame;
    }

    /** Counts a row, and tells whether it ties with the one before. */
    final boolean enter(S rows) {
        boolean ties = rows.unread;
        if (frame() == FlinkFrame.RUNNING_ROWS && ties) {
            throw wrongFrame();
        }
        rows.count++;
        rows.unread = true;
        return ties;
    }

    /** Counts a row that needs a value of its own. */
    final void enterAlone(S rows) {
        if (enter(rows)) {
            throw refusal(
                    "met rows that tie in ORDER BY, to which Flink gives one value. Add ROWS UNBOUNDED PRECEDING to the window.");
        }
    }

    final void read(S rows) {
        if (rows.count == 0) {
            throw wrongFrame();
        }
        rows.unread = false;
    }

    final UserError wrongFrame() {
        return refusal(
                "needs a window with ORDER BY, and a frame from UNBOUNDED PRECEDING to CURRENT ROW.");
    }

    final UserError refusal(String why) {
        return new UserError("On Flink's own planner, " + name + "() " + why);
    }
}
