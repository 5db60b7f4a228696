package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** UNION and its kin. Calcite breaks down where a BITMAP or an HLL meets another type. */
public final class SetOperator extends SqlSetOperator {
    public SetOperator(SqlSetOperator standard) {
        super(standard.getName(), standard.getKind(), standard.getLeftPrec(), standard.isAll());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<RelDataType> left =
                RelOptUtil.getFieldTypeList(validator.deriveType(scope, call.operand(0)));
        List<RelDataType> right =
                RelOptUtil.getFieldTypeList(validator.deriveType(scope, call.operand(1)));
        try {
            for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
                ObjectRules.checkMeeting(left.get(i), right.get(i));
            }
        } catch (UserError mismatch) {
            throw Positions.place(call.getParserPosition(), mismatch);
        }
        return super.deriveType(validator, scope, call);
    }
}
