package dev.mullion.sql.job;

import dev.mullion.runtime.calc.BlockCalc;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.CopyingListCollector;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator$;
import org.apache.flink.table.planner.codegen.ValuesCodeGenerator;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalLimit;
import org.apache.flink.table.planner.plan.utils.SortUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Works out a plan of literals and expressions on the spot, with the code that a job would run. */
final class ConstantPlans {
    private final TableConfig config;
    private final ClassLoader loader;

    ConstantPlans(TableConfig config, ClassLoader loader) {
        this.config = config;
        this.loader = loader;
    }

    static boolean canEvaluate(RelNode plan) {
        return (plan instanceof Values
                        || plan instanceof Calc
                        || plan instanceof Union
                        || plan instanceof BatchPhysicalLimit
                        || plan instanceof Exchange)
                && plan.getInputs().stream().allMatch(ConstantPlans::canEvaluate);
    }

    List<RowData> evaluate(RelNode plan) throws Exception {
        List<RowData> rows = new ArrayList<>();
        RowType type = rowType(plan);
        if (plan instanceof Values values) {
            rows.addAll(literals(values, type));
        } else if (plan instanceof Calc calc) {
            RexProgram program = calc.getProgram();
            RexNode condition =
                    program.getCondition() == null
                            ? null
                            : program.expandLocalRef(program.getCondition());
            rows.addAll(
                    calculate(
                            calc,
                            program.getProjectList().stream().map(program::expandLocalRef).toList(),
                            condition));
        } else if (plan instanceof BatchPhysicalLimit limit && limit.isGlobal()) {
            Sort range = limit;
            long start = SortUtil.getLimitStart(range.offset);
            long end = SortUtil.getLimitEnd(range.offset, range.fetch);
            evaluate(limit.getInput()).stream().limit(end).skip(start).forEach(rows::add);
        } else {
            for (RelNode input : plan.getInputs()) {
                rows.addAll(evaluate(input));
            }
        }
        return rows;
    }

    private List<RowData> literals(Values values, RowType type) throws Exception {
        List<List<RexLiteral>> tuples = new ArrayList<>(values.getTuples());
        var source =
                ValuesCodeGenerator.generatorInputFormat(config, loader, type, tuples, "Values");
        source.setRuntimeContext(BlockCalc.contextOutsideTask(loader));
        source.open(source.createInputSplits(1)[0]);
        RowDataSerializer copier = new RowDataSerializer(type);
        List<RowData> rows = new ArrayList<>();
        while (!source.reachedEnd()) {
            rows.add(copier.copy(source.nextRecord(null)));
        }
        return rows;
    }

    private List<RowData> calculate(Calc calc, List<RexNode> outputs, @Nullable RexNode condition)
            throws Exception {
        FlatMapFunction<RowData, RowData> function =
                CalcCodeGenerator$.MODULE$
                        .generateFunction(
                                rowType(calc.getInput()),
                                "Constants",
                                rowType(calc),
                                GenericRowData.class,
                                JavaScalaConversionUtil.toScala(outputs),
                                Option.apply(condition),
                                config,
                                loader)
                        .newInstance(loader);
        FunctionUtils.setFunctionRuntimeContext(function, BlockCalc.contextOutsideTask(loader));
        FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
        List<RowData> rows = new ArrayList<>();
        var collector = new CopyingListCollector<>(rows, new RowDataSerializer(rowType(calc)));
        try {
            for (RowData row : evaluate(calc.getInput())) {
                function.flatMap(row, collector);
            }
        } finally {
            FunctionUtils.closeFunction(function);
        }
        return rows;
    }

    private static RowType rowType(RelNode node) {
        return FlinkTypeFactory.toLogicalRowType(node.getRowType());
    }
}
