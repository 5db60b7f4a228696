package dev.mullion.runtime.meter;

import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * What operators count for EXPLAIN ANALYZE. The figures travel as Flink accumulators, so they are
 * summed over all workers and over all operators that report for the same step.
 */
public enum Figure {
    /** The rows that the step put out. */
    ROWS,
    /** The time that the step worked, without waiting. */
    BUSY_NANOS,
    SHUFFLED_BYTES,
    SPILLED_BYTES,
    /** The workers that did not see the end of their input. */
    UNFINISHED;

    /** The counter of this figure for a step of the plan; get it once, in {@code open}. */
    public LongCounter counter(RuntimeContext context, String step) {
        return context.getLongCounter(accumulatorName(step));
    }

    /** The total in a finished job's accumulators, if any operator counted it. */
    public OptionalLong total(Map<String, Object> accumulators, String step) {
        return accumulators.get(accumulatorName(step)) instanceof Long total
                ? OptionalLong.of(total)
                : OptionalLong.empty();
    }

    private String accumulatorName(String step) {
        return "mullion.step." + step + "." + name();
    }
}
