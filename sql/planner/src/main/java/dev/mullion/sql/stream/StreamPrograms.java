package dev.mullion.sql.stream;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.aggregate.AggregatePrograms;
import dev.mullion.sql.rel.FinalPlans;
import dev.mullion.udf.aggregates.RetractableFunction;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexUtil;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSort;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregateBase;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.plan.optimize.program.StreamOptimizeContext;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;
import org.apache.flink.table.planner.plan.utils.WindowUtil;
import org.apache.flink.table.planner.utils.InternalConfigOptions;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;

/** What makes Flink's streaming plans give the answers of a batch. */
public final class StreamPrograms {

    private StreamPrograms() {}

    public static void install(FlinkChainedProgram<StreamOptimizeContext> program) {
        program.addBefore(
                FlinkStreamProgram.LOGICAL(), "timed_windows", (root, context) -> checkTimed(root));
        program.addBefore(
                FlinkStreamProgram.LOGICAL(),
                AggregatePrograms.LOWERING,
                (root, context) -> AggregatePrograms.lower(root, aggregate -> false));
        program.addBefore(
                FlinkStreamProgram.PHYSICAL(),
                "empty_totals",
                (root, context) -> EmptyTotals.keep(root));
        program.addBefore(
                FlinkStreamProgram.PHYSICAL_REWRITE(),
                "outer_joins",
                (root, context) -> OuterJoins.markDeleting(root));
    }

    /** Changes physical plans in place, once it is known which of their inputs are updating. */
    public static void finish(List<RelNode> sinks) {
        sinks.forEach(sink -> checkRepeatable(sink.getInput(0), true));
        FinalPlans.changeNodes(sinks, StreamPrograms::finishNode);
    }

    /** Translates a plan whose sorts {@link #finish} has found to be of input that ends. */
    public static <T> T sortingAtEnd(TableConfig config, Supplier<T> translation) {
        return TemporarySettings.with(
                config,
                InternalConfigOptions.TABLE_EXEC_NON_TEMPORAL_SORT_ENABLED,
                true,
                translation);
    }

    private static RelNode checkTimed(RelNode node) {
        node.getInputs().forEach(StreamPrograms::checkTimed);
        if (node instanceof TableFunctionScan scan
                && WindowUtil.isWindowTableFunctionCall(scan.getCall())
                && scan.getInput(0).getRowType().getFieldList().stream()
                        .noneMatch(
                                field -> FlinkTypeFactory.isTimeIndicatorType(field.getType()))) {
            throw new UserError(
                    "In a stream, a time window needs a column with a watermark. Read a stored table through CREATE TEMPORARY TABLE v (WATERMARK FOR ts AS ts - INTERVAL '5' SECOND) LIKE t.");
        }
        return node;
    }

    /**
     * A row that is taken back must take the way that it came.
     *
     * @param last whether nothing above the node looks at its values
     */
    private static void checkRepeatable(RelNode node, boolean last) {
        boolean onlyComputes =
                node instanceof Calc calc && calc.getProgram().getCondition() == null;
        if (node instanceof Calc calc
                && !ChangelogPlanUtils.inputInsertOnly((StreamPhysicalRel) node)) {
            RexProgram program = calc.getProgram();
            Stream<RexLocalRef> deciding =
                    Stream.concat(
                            Stream.ofNullable(program.getCondition()),
                            last ? Stream.empty() : program.getProjectList().stream());
            if (!deciding.map(program::expandLocalRef).allMatch(RexUtil::isDeterministic)) {
                throw new UserError(
                        "Over rows that can be updated, a stream may use rand(), uuid() or now() only in its result columns. Use a constant in its place, or batch mode.");
            }
        }
        node.getInputs().forEach(input -> checkRepeatable(input, last && onlyComputes));
    }

    private static RelNode finishNode(RelNode node) {
        if (node instanceof StreamPhysicalSort && !ends(node)) {
            throw new UserError(
                    "A stream with no end cannot be sorted. Add a LIMIT, order by a column with a watermark, or SET stream_follow = false.");
        }
        for (AggregateCall call : calls(node)) {
            if (call.getAggregation() instanceof BridgingSqlAggFunction bridge
                    && bridge.getDefinition() instanceof RetractableFunction function
                    && !ChangelogPlanUtils.inputInsertOnly((StreamPhysicalRel) node)) {
                function.expectRetractions();
            }
        }
        return node instanceof StreamPhysicalGroupAggregate groups
                ? StreamPhysicalBundledAggregate.of(groups)
                : node;
    }

    private static List<AggregateCall> calls(RelNode node) {
        if (node instanceof StreamPhysicalGroupAggregateBase groups) {
            return JavaScalaConversionUtil.toJava(groups.aggCalls());
        }
        return node instanceof StreamPhysicalWindowAggregateBase windows
                ? JavaScalaConversionUtil.toJava(windows.aggCalls())
                : List.of();
    }

    private static boolean ends(RelNode node) {
        if (node instanceof TableScan scan) {
            TableSourceTable table = scan.getTable().unwrap(TableSourceTable.class);
            return table != null
                    && table.tableSource() instanceof ScanTableSource source
                    && source.getScanRuntimeProvider(ScanRuntimeProviderContext.INSTANCE)
                            .isBounded();
        }
        return node.getInputs().stream().allMatch(StreamPrograms::ends);
    }
}
