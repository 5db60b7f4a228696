package dev.mullion.udf.aggregates;

import dev.mullion.columnar.UserError;

/**
 * The kind of OVER frame in which Flink is running a function. Flink tells a function nothing of
 * it, and a rank that ignored it would be wrong, so it is read from the operator that calls.
 */
enum FlinkFrame {
    /** From the partition's start, one row at a time. */
    RUNNING_ROWS,
    /** From the partition's start, with the rows that tie coming all at once. */
    RUNNING_RANGE,
    /** Any other frame, or none. */
    OTHER;

    private static final String OPERATORS = "org.apache.flink.table.runtime.operators.over.";

    static FlinkFrame current() {
        refuseUntimed();
        return switch (caller()) {
            case "NonBufferOverWindowOperator",
                    "frame.RowUnboundedPrecedingOverFrame",
                    "RowTimeRowsUnboundedPrecedingFunction",
                    "ProcTimeUnboundedPrecedingFunction" ->
                    RUNNING_ROWS;
            case "frame.RangeUnboundedPrecedingOverFrame",
                    "RowTimeRangeUnboundedPrecedingFunction" ->
                    RUNNING_RANGE;
            default -> OTHER;
        };
    }

    /** These operators share one accumulator among rows that each need their own. */
    static void refuseUntimed() {
        if (caller().contains("NonTime")) {
            throw new UserError(
                    "In a stream, Flink cannot run this function over a window that is not ordered by a time attribute. Order by one, or use batch mode.");
        }
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(
                        stack ->
                                stack.map(StackWalker.StackFrame::getClassName)
                                        .filter(name -> name.startsWith(OPERATORS))
                                        .findFirst())
                .map(name -> name.substring(OPERATORS.length()))
                .orElse("");
    }
}
