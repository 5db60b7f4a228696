package dev.mullion.sql.planner;

import dev.mullion.sql.function.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** The casts that Calcite itself inserts, for set operations, by our rules. */
final class DialectCoercion extends TypeCoercionImpl {
    private final Types types;

    DialectCoercion(RelDataTypeFactory factory, SqlValidator validator, Types types) {
        super(factory, validator);
        this.types = types;
    }

    @Override
    public @Nullable RelDataType getWiderTypeForTwo(
            @Nullable RelDataType left, @Nullable RelDataType right, boolean stringPromotion) {
        if (left == null || right == null) {
            return null;
        }
        return types.common(left, right)
                .map(
                        type ->
                                factory.createTypeWithNullability(
                                        type, left.isNullable() || right.isNullable()))
                .orElse(null);
    }

    /** Flink's own functions take exactly the types that Flink gives them. */
    @Override
    public boolean builtinFunctionCoercion(
            SqlCallBinding binding, List<RelDataType> operands, List<SqlTypeFamily> expected) {
        return false;
    }

    @Override
    public boolean userDefinedFunctionCoercion(
            SqlValidatorScope scope, SqlCall call, SqlFunction function) {
        return false;
    }

    @Override
    protected boolean needToCast(
            SqlValidatorScope scope, SqlNode node, RelDataType to, SqlTypeMappingRule rule) {
        RelDataType from = validator.deriveType(scope, node);
        return !SqlTypeUtil.equalSansNullability(factory, from, to)
                && !(SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to));
    }
}
