package dev.mullion.sql.subquery;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Rewrites a join whose condition holds subqueries, or marks it as a LATERAL, semi or anti join.
 */
public final class JoinUnnesting {
    /** Stands in a LEFT join for a semi or anti join: the condition, then a column of each side. */
    public static final Map<JoinRelType, SqlOperator> SEMI_JOINS =
            Map.of(JoinRelType.SEMI, marker("$semi"), JoinRelType.ANTI, marker("$anti"));

    private final Calls calls;
    private final Join original;
    private final int leftWidth;
    private List<RexNode> conditions = new ArrayList<>();
    private RelNode left;
    private RelNode right;
    private JoinRelType type;

    JoinUnnesting(Calls calls, Join original) {
        this.calls = calls;
        this.original = original;
        this.left = original.getLeft();
        this.right = original.getRight();
        this.type = original.getJoinType();
        this.leftWidth = Plans.width(left);
    }

    RelNode plan() {
        if (!Plans.finds(
                original::accept,
                operator ->
                        operator instanceof Subquery.Call || SEMI_JOINS.containsValue(operator))) {
            return original;
        }
        RelOptUtil.conjunctions(original.getCondition()).forEach(this::add);
        attachToOneSide();
        boolean twoSided =
                conditions.stream().anyMatch(condition -> Unnesting.hasSubquery(condition::accept));
        if (twoSided && type != JoinRelType.INNER) {
            throw new UserError(
                    "In the ON of an outer, semi or anti join, a subquery may read only one side. Move it to WHERE or into a subquery in FROM.");
        }
        RelNode joined =
                twoSided
                        ? Unnesting.apply(
                                calls,
                                Plans.filter(Plans.join(left, type, right, List.of()), conditions))
                        : Plans.join(left, type, right, conditions);
        List<RexNode> columns = Plans.columns(joined);
        // Nothing reads the right side of a semi join, but Calcite has counted its columns.
        return LogicalProject.create(
                joined,
                List.of(),
                original.getRowType().getFieldList().stream()
                        .map(
                                field ->
                                        field.getIndex() < leftWidth || type.projectsRight()
                                                ? columns.get(moved(field.getIndex()))
                                                : calls.constant(null, field.getType()))
                        .toList(),
                original.getRowType(),
                Set.of());
    }

    private void add(RexNode condition) {
        if (condition instanceof RexCall call
                && call.getOperator() instanceof Subquery.Call lateral
                && lateral.use == Subquery.Use.LATERAL) {
            Dependence dependence =
                    new Dependence(
                            calls, lateral.subquery, left, Util.skipLast(call.getOperands()));
            right = dependence.evaluate(right);
            left = dependence.outer();
            conditions.addAll(Plans.sameKeys(left, dependence.keys(), right));
        } else if (condition instanceof RexCall call
                && SEMI_JOINS.containsValue(call.getOperator())) {
            type =
                    call.getOperator().equals(SEMI_JOINS.get(JoinRelType.SEMI))
                            ? JoinRelType.SEMI
                            : JoinRelType.ANTI;
            conditions.add(call.getOperands().get(0));
        } else {
            conditions.add(condition);
        }
    }

    /** Computes each subquery that reads only one side below the join, on that side. */
    private void attachToOneSide() {
        Unnesting onLeft = new Unnesting(calls, left);
        Unnesting onRight = new Unnesting(calls, right);
        RexShuttle attaching =
                new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef column) {
                        return new RexInputRef(moved(column.getIndex()), column.getType());
                    }

                    @Override
                    public RexNode visitCall(RexCall call) {
                        if (call.getOperator() instanceof Subquery.Call) {
                            ImmutableBitSet read = RelOptUtil.InputFinder.bits(call);
                            if (read.length() <= leftWidth) {
                                return onLeft.attach(call);
                            }
                            if (read.nextSetBit(0) >= leftWidth) {
                                return RexUtil.shift(
                                        onRight.attach(RexUtil.shift(call, -leftWidth)),
                                        Plans.width(left));
                            }
                        }
                        return super.visitCall(call);
                    }
                };
        // The first pass settles the width of the left side, which the second needs.
        attaching.apply(conditions);
        left = onLeft.rows();
        right = onRight.rows();
        conditions = attaching.apply(conditions);
    }

    /** Where a column of the original join is, now that the left side may be wider. */
    private int moved(int column) {
        return column < leftWidth ? column : column - leftWidth + Plans.width(left);
    }

    private static SqlOperator marker(String name) {
        return new SqlFunction(
                name,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.BOOLEAN,
                null,
                null,
                SqlFunctionCategory.SYSTEM);
    }
}
