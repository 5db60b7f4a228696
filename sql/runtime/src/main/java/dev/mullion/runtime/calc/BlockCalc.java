package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.functions.util.RuntimeUDFContext;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.InstantiationUtil;

/**
 * A filter and a projection of blocks. The tests and then the conditions drop rows, each seeing
 * only the rows that are left. Columns that are not computed are gathered, or passed on as they
 * are.
 *
 * @param conditions each has one boolean result
 * @param constants one row
 * @param outputs positions among the input's columns, the constants and the computed ones, in turn
 */
public record BlockCalc(
        List<RangeFilter> tests,
        List<Expressions> conditions,
        Block constants,
        List<Expressions> computed,
        int[] outputs)
        implements Serializable {

    /** Opens the functions in a task, which has this object to itself. */
    public Calculator open(RuntimeContext context) throws Exception {
        return new Calculator(this, context);
    }

    /** Opens a copy of the functions anywhere, with no task around them. */
    public Calculator open(ClassLoader loader) throws Exception {
        return InstantiationUtil.clone(this, loader).open(contextOutsideTask(loader));
    }

    public static RuntimeUDFContext contextOutsideTask(ClassLoader loader) {
        return new RuntimeUDFContext(
                new TaskInfoImpl("Expressions", 1, 0, 1, 0),
                loader,
                new ExecutionConfig(),
                Map.of(),
                new HashMap<>(),
                UnregisteredMetricsGroup.createOperatorMetricGroup());
    }
}
