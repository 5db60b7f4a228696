package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** A {@link WindowFunction} for Calcite, which would split or retype its own of the same name. */
final class WindowOperator extends SqlAggFunction {
    WindowOperator(WindowFunction function) {
        super(
                function.name(),
                null,
                SqlKind.OTHER_FUNCTION,
                binding ->
                        new WindowTypes(binding.getTypeFactory(), function)
                                .result(binding.collectOperandTypes()),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM,
                false,
                true,
                Optionality.FORBIDDEN);
    }

    @Override
    public boolean allowsNullTreatment() {
        return true;
    }

    /** Unlike Calcite's, this does not look the name up again. */
    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        try {
            return validateOperands(validator, scope, call);
        } catch (UserError error) {
            throw Positions.error(call.getParserPosition(), Objects.toString(error.getMessage()));
        }
    }
}
