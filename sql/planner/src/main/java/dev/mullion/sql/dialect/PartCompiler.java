package dev.mullion.sql.dialect;

import dev.mullion.columnar.UserError;
import dev.mullion.runtime.expression.CompiledPart;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Kernels;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator$;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;

/** Turns an expression into one call of a {@link CompiledPart}. */
final class PartCompiler {
    /** Up to here the code fits one method, which saves splitting it. */
    private static final int NODES_IN_ONE_METHOD = 200;

    /** The code of an operator or operand takes some kilobytes, in each copy of the job. */
    private static final long MAX_NODES = Runtime.getRuntime().maxMemory() / 16_000;

    private final Calls calls;
    private final Map<String, SqlOperator> compiled = new HashMap<>();

    private long nodes;

    PartCompiler(Calls calls) {
        this.calls = calls;
    }

    /** A part has no task around it, which a user's function may need, and no query time. */
    static boolean canCompile(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return node instanceof RexInputRef || node instanceof RexLiteral;
        }
        SqlOperator operator = call.getOperator();
        boolean users =
                operator instanceof BridgingSqlFunction function
                        && !function.getName().startsWith("$")
                        && !(function.getDefinition() instanceof BuiltInFunctionDefinition);
        return !users
                && !(call instanceof RexOver)
                && operator.isDeterministic()
                && !operator.isDynamicFunction()
                && call.getOperands().stream().allMatch(PartCompiler::canCompile);
    }

    RexNode of(RexNode expression) {
        if (!(expression instanceof RexCall) || expression.isA(SqlKind.ROW)) {
            return expression;
        }
        List<RexNode> columns = new ArrayList<>();
        List<RelDataType> callTypes = new ArrayList<>();
        RexNode body =
                expression.accept(
                        new RexShuttle() {
                            @Override
                            public RexNode visitCall(RexCall call) {
                                callTypes.add(call.getType());
                                return super.visitCall(call);
                            }

                            @Override
                            public RexNode visitInputRef(RexInputRef column) {
                                return new RexInputRef(
                                        Plans.indexIn(columns, column), column.getType());
                            }
                        });
        List<LogicalType> types = Kernels.logicalTypes(columns);
        String name = Calls.fingerprint(body + " " + types + callTypes);
        SqlOperator operator =
                compiled.computeIfAbsent(
                        name, key -> calls.operator("part_" + name, compile(body, types)));
        return calls.builder.makeCall(expression.getType(), operator, columns);
    }

    private CompiledPart compile(RexNode body, List<LogicalType> arguments) {
        nodes += body.nodeCount();
        if (nodes > MAX_NODES) {
            throw new UserError(
                    "The query's expressions are too long: they have more than %d operators and operands. Join a table of the values, or raise MULLION_MEMORY."
                            .formatted(MAX_NODES));
        }
        Configuration config = new Configuration();
        config.set(
                TableConfigOptions.LOCAL_TIME_ZONE,
                calls.session().getTableConfig().get(TableConfigOptions.LOCAL_TIME_ZONE));
        if (body.nodeCount() <= NODES_IN_ONE_METHOD) {
            config.set(TableConfigOptions.MAX_LENGTH_GENERATED_CODE, Integer.MAX_VALUE);
        }
        LogicalType result = FlinkTypeFactory.toLogicalType(body.getType());
        return new CompiledPart(
                CalcCodeGenerator$.MODULE$.generateFunction(
                        RowType.of(arguments.toArray(LogicalType[]::new)),
                        "Part",
                        RowType.of(result),
                        GenericRowData.class,
                        JavaScalaConversionUtil.toScala(List.of(body)),
                        Option.empty(),
                        config,
                        calls.session().getClassLoader()),
                arguments,
                result);
    }
}
