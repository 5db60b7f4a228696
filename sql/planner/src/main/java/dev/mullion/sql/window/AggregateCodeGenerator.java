package dev.mullion.sql.window;

import dev.mullion.columnar.window.Frame;
import dev.mullion.runtime.window.FlinkAggregate;
import dev.mullion.runtime.window.FlinkAggregate.Removal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.agg.AggsHandlerCodeGenerator;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.utils.AggregateInfoList;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Has Flink generate the code of an aggregate that we have no kernel for, such as a UDAF. */
record AggregateCodeGenerator(PlannerBase planner, ReadableConfig config) {
    /** Uses the best way to slide that the function offers. Flink tells only by refusing one. */
    FlinkAggregate generate(Call call) {
        Frame frame = call.frame();
        if (!frame.start().equals(Frame.Bound.UNBOUNDED)
                && frame.exclusion() == Frame.Exclusion.NO_OTHERS
                && !call.flags().distinct()) {
            for (Removal removal : List.of(Removal.RETRACT, Removal.MERGE)) {
                try {
                    return generate(call, removal);
                } catch (ValidationException | TableException lacksTheMethod) {
                    // A fault of any other kind comes up again below.
                }
            }
        }
        return generate(call, Removal.NONE);
    }

    private FlinkAggregate generate(Call call, Removal removal) {
        RowType argumentTypes =
                RowType.of(
                        call.arguments().stream()
                                .map(argument -> FlinkTypeFactory.toLogicalType(argument.getType()))
                                .toArray(LogicalType[]::new));
        AggregateCall aggregate =
                AggregateCall.create(
                        call.operator(),
                        false,
                        false,
                        false,
                        List.of(),
                        IntStream.range(0, argumentTypes.getFieldCount()).boxed().toList(),
                        -1,
                        null,
                        RelCollations.EMPTY,
                        call.type(),
                        "value");
        AggregateInfoList infos =
                AggregateUtil.transformToBatchAggregateInfoList(
                        planner.getTypeFactory(),
                        argumentTypes,
                        JavaScalaConversionUtil.toScala(List.of(aggregate)),
                        new boolean[] {removal == Removal.RETRACT},
                        null);
        AggsHandlerCodeGenerator generator =
                new AggsHandlerCodeGenerator(
                                new CodeGeneratorContext(
                                        config, planner.getFlinkContext().getClassLoader()),
                                planner.createRelBuilder(),
                                JavaScalaConversionUtil.toScala(argumentTypes.getChildren()),
                                false)
                        .needAccumulate();
        switch (removal) {
            case RETRACT -> generator.needRetract();
            case MERGE -> generator.needMerge(0, true, infos.getAccTypes());
            case NONE -> {}
        }
        return new FlinkAggregate(
                generator.generateAggsHandler("WindowAggregate", infos),
                removal,
                argumentTypes,
                RowType.of(FlinkTypeFactory.toLogicalType(call.type())),
                RowType.of(
                        Arrays.stream(infos.getAccTypes())
                                .map(DataType::getLogicalType)
                                .toArray(LogicalType[]::new)));
    }
}
