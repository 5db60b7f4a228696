package dev.mullion.sql.window;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Carries through Calcite what it cannot express, or would alter, of a window call. It rides as a
 * last PARTITION BY key, whose operand is the FILTER condition, until {@link OverReader} takes it
 * out. The details are in the name, so that Calcite takes no two different calls for the same.
 */
final class CallDetails extends SqlFunction {
    final WrittenFrame frame;
    final Flags flags;
    final SqlParserPos position;

    record Flags(boolean distinct, boolean ignoreNulls, boolean fromLast) {}

    CallDetails(WrittenFrame frame, Flags flags, SqlParserPos position) {
        super(
                "$" + frame + flags,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.BOOLEAN_NULLABLE,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.frame = frame;
        this.flags = flags;
        this.position = position;
    }

    CallDetails withDistinct(boolean distinct) {
        return new CallDetails(
                frame, new Flags(distinct, flags.ignoreNulls, flags.fromLast), position);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return validateOperands(validator, scope, call);
    }
}
