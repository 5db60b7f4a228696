package dev.mullion.sql.subquery;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import dev.mullion.udf.functions.Explode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;

/** Turns the join that stands for a LATERAL VIEW into the call of a table function. */
public final class LateralViews {
    /** The condition of such a join. Its first operand is the function's input. */
    static final class Marker extends SqlFunction {
        private final Generator generator;

        Marker(Generator generator) {
            super(
                    "$" + generator.name() + " view",
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.BOOLEAN,
                    null,
                    null,
                    SqlFunctionCategory.SYSTEM);
            this.generator = generator;
        }
    }

    private LateralViews() {}

    static Optional<RelNode> plan(Calls calls, Join join) {
        for (RexNode condition : RelOptUtil.conjunctions(join.getCondition())) {
            if (condition instanceof RexCall call && call.getOperator() instanceof Marker marker) {
                return Optional.of(plan(calls, join, marker.generator, call.getOperands().get(0)));
            }
        }
        return Optional.empty();
    }

    /** The same call on other rows, which begin with the same columns. */
    static RelNode moved(Correlate view, RelNode rows) {
        return moved(view, rows, view.getRequiredColumns().nth(0));
    }

    /** Tells a LATERAL VIEW from Flink's own lateral joins. */
    public static boolean isView(Correlate node) {
        return node.getRight() instanceof TableFunctionScan scan
                && scan.getCall() instanceof RexCall call
                && call.getOperator() instanceof BridgingSqlFunction function
                && function.getDefinition() instanceof Explode;
    }

    /** The same call on a column of other rows. */
    public static RelNode moved(Correlate view, RelNode rows, int column) {
        RelNode scan = view.getRight();
        return call(
                rows,
                column,
                ((RexCall) ((TableFunctionScan) scan).getCall()).getOperator(),
                scan.getRowType());
    }

    private static RelNode plan(Calls calls, Join join, Generator generator, RexNode input) {
        RelNode left = join.getLeft();
        int width = Plans.width(left);
        RelNode rows =
                Unnesting.apply(
                        calls,
                        Plans.project(left, Plans.concat(Plans.columns(left), List.of(input))));
        Explode function = generator.function(input.getType());
        RelNode view =
                call(
                        rows,
                        width,
                        calls.operator(generator.name(), function),
                        calls.types.of(function.rowType().copy(false)));
        return LogicalProject.create(
                view,
                List.of(),
                Plans.concat(Plans.columns(left), Util.skip(Plans.columns(view), width + 1)),
                join.getRowType(),
                Set.of());
    }

    private static RelNode call(RelNode rows, int column, SqlOperator function, RelDataType type) {
        RelOptCluster cluster = rows.getCluster();
        RexBuilder builder = cluster.getRexBuilder();
        CorrelationId row = cluster.createCorrel();
        RexNode input = builder.makeFieldAccess(builder.makeCorrel(rows.getRowType(), row), column);
        RelNode scan =
                LogicalTableFunctionScan.create(
                        cluster,
                        List.of(),
                        builder.makeCall(type, function, List.of(input)),
                        null,
                        type,
                        null);
        return LogicalCorrelate.create(
                rows, scan, List.of(), row, ImmutableBitSet.of(column), JoinRelType.INNER);
    }
}
