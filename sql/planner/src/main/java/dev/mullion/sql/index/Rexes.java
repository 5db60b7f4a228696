package dev.mullion.sql.index;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Small tools for row expressions. */
public final class Rexes {
    private Rexes() {}

    public static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
        return expression.accept(
                new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef reference) {
                        return columns.apply(reference.getIndex());
                    }
                });
    }

    /** Replaces each outermost part for which the function does not give null. */
    static RexNode replace(RexNode expression, Function<RexNode, @Nullable RexNode> replacement) {
        return expression.accept(
                new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef reference) {
                        return Objects.requireNonNullElse(replacement.apply(reference), reference);
                    }

                    @Override
                    public RexNode visitCall(RexCall call) {
                        RexNode replaced = replacement.apply(call);
                        return replaced != null ? replaced : super.visitCall(call);
                    }
                });
    }

    static ImmutableBitSet columns(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    /** The operand of casts that change no value, such as from INT to BIGINT. */
    public static RexNode bare(RexNode expression) {
        if (expression.isA(SqlKind.CAST)) {
            RexNode operand = ((RexCall) expression).getOperands().get(0);
            RelDataType from = operand.getType();
            RelDataType to = expression.getType();
            boolean widens =
                    from.getPrecision() <= to.getPrecision()
                            && ((SqlTypeUtil.isIntType(from) && SqlTypeUtil.isIntType(to))
                                    || (from.getSqlTypeName() == SqlTypeName.VARCHAR
                                            && to.getSqlTypeName() == SqlTypeName.VARCHAR));
            if (widens || SqlTypeUtil.equalSansNullability(from, to)) {
                return bare(operand);
            }
        }
        return expression;
    }
}
