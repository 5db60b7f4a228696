package dev.mullion.sql.window;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;

/** Puts the window rules into the batch optimizer. */
public final class WindowPrograms {
    private WindowPrograms() {}

    public static void install(
            FlinkChainedProgram<BatchOptimizeContext> program, ReadableConfig config) {}
}
