package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;

/**
 * A scalar operator of the dialect. One expansion serves twice, so the two cannot disagree: on
 * placeholders, to give the validator a type, and on the real operands, to build the plan.
 */
public final class DialectOperator extends SqlFunction implements SqlRexConvertlet {
    /**
     * Some expansions, such as NULLIF, name an operand twice, so nesting them doubles their size.
     */
    private static final int MAX_NODES = 200_000;

    private final Calls calls;
    private final FunctionTable.Entry entry;

    public DialectOperator(String name, Calls calls, FunctionTable.Entry entry) {
        super(
                name,
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.calls = calls;
        this.entry = entry;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {

        return expand(call, placeholders(validator, scope, call)).getType();
    }

    @Override
    public RexNode convertCall(SqlRexContext context, SqlCall call) {
        RexNode expanded =
                expand(
                        call,
                        call.getOperandList().stream()
                                .map(context::convertExpression)
                                .map(DialectOperator::bareConstant)
                                .toList());
        if (expanded.nodeCount() > MAX_NODES) {
            throw Positions.error(
                    call.getParserPosition(),
                    "This expression is too complex. Compute its inner parts in a subquery or a view.");
        }
        // An operand may have turned out to be a constant, and so given a narrower type.
        RelDataType promised = context.getValidator().getValidatedNodeTypeIfKnown(call);
        if (promised == null) {
            return expanded;
        }
        RexNode result = calls.cast(expanded, promised);
        return promised.isNullable() && !result.getType().isNullable()
                ? calls.builder.makeAbstractCast(promised, result, false)
                : result;
    }

    public static void checkArgumentCount(SqlCall call, int least, int most) {
        if (call.operandCount() < least || call.operandCount() > most) {
            String count =
                    least == most
                            ? String.valueOf(least)
                            : most == FunctionTable.ANY
                                    ? least + " or more"
                                    : least + " to " + most;
            throw Positions.error(
                    call.getParserPosition(),
                    call.getOperator().getName()
                            + "() takes "
                            + count
                            + (most == 1 ? " argument" : " arguments")
                            + ", not "
                            + call.operandCount()
                            + ".");
        }
    }

    RexNode expand(SqlCall call, List<RexNode> operands) {
        checkArgumentCount(call, entry.leastArguments(), entry.mostArguments());
        try {
            return entry.expansion().expand(calls, operands);
        } catch (UserError error) {
            throw Positions.place(call.getParserPosition(), error);
        }
    }

    private List<RexNode> placeholders(
            SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return call.getOperandList().stream()
                .map(operand -> placeholder(validator, scope, operand))
                .toList();
    }

    private RexNode placeholder(SqlValidator validator, SqlValidatorScope scope, SqlNode operand) {
        RelDataType type = validator.deriveType(scope, operand);
        if (operand.getKind() == SqlKind.ROW) {
            return calls.builder.makeCall(
                    type,
                    SqlStdOperatorTable.ROW,
                    placeholders(validator, scope, (SqlCall) operand));
        }
        return RexConstants.literal(calls.builder, operand)
                .orElseGet(() -> calls.builder.makeInputRef(type, 0));
    }

    /** Undoes the cast that only made a constant nullable. */
    private static RexNode bareConstant(RexNode operand) {
        return operand instanceof RexCall cast
                        && cast.isA(SqlKind.CAST)
                        && cast.getOperands().get(0) instanceof RexLiteral literal
                        && SqlTypeUtil.equalSansNullability(cast.getType(), literal.getType())
                ? literal
                : operand;
    }
}
