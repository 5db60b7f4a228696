package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.aggregate.WindowBridge;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.function.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;

/** The types that a {@link WindowFunction} takes and gives. Sums and averages widen as in Doris. */
final class WindowTypes {

    private final RelDataTypeFactory factory;
    private final WindowFunction function;

    WindowTypes(RelDataTypeFactory factory, WindowFunction function) {
        this.factory = factory;
        this.function = function;
    }

    /** The types to which the arguments are cast for the kernel. */
    List<RelDataType> parameters(List<RelDataType> arguments) {
        List<RelDataType> types = new ArrayList<>(arguments);
        types.replaceAll(type -> SqlTypeUtil.isNull(type) ? nullable(SqlTypeName.INTEGER) : type);
        switch (function) {
            case NTILE -> requireWhole(types.get(0), "its argument");
            case BIT_AND, BIT_OR, BIT_XOR -> {
                if (!SqlTypeUtil.isIntType(types.get(0))) {
                    types.set(0, nullable(SqlTypeName.BIGINT));
                }
            }
            case NTH_VALUE -> requireWhole(types.get(1), "its second argument");
            case LAG, LEAD -> {
                if (types.size() > 1) {
                    requireWhole(types.get(1), "its offset");
                }
                if (types.size() > 2) {
                    RelDataType common = common(arguments.get(0), arguments.get(2));
                    types.set(0, common);
                    types.set(2, common);
                }
            }
            case SUM, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                    types.set(0, numeric(types.get(0)));
            case MIN, MAX -> {
                ObjectRules.refuse(types.get(0), "compared");
                if (!SqlTypeUtil.isAtomic(types.get(0)) && !SqlTypeUtil.isInterval(types.get(0))) {
                    throw mismatch(
                            types.get(0), "a number, a string, a date or a time", "its argument");
                }
            }
            default -> {}
        }
        return types;
    }

    RelDataType result(List<RelDataType> arguments) {
        List<RelDataType> parameters = parameters(arguments);
        return switch (function) {
            case ROW_NUMBER, RANK, DENSE_RANK, COUNT -> factory.createSqlType(SqlTypeName.BIGINT);
            case PERCENT_RANK, CUME_DIST -> factory.createSqlType(SqlTypeName.DOUBLE);
            case NTILE ->
                    factory.createTypeWithNullability(
                            nullable(SqlTypeName.BIGINT), parameters.get(0).isNullable());
            case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE, MIN, MAX ->
                    factory.createTypeWithNullability(parameters.get(0), true);
            case SUM, AVG ->
                    WindowBridge.totalType(factory, function.aggregateKind(), parameters.get(0));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> nullable(SqlTypeName.DOUBLE);
            case BIT_AND, BIT_OR, BIT_XOR -> nullable(SqlTypeName.BIGINT);
        };
    }

    /** Booleans are stored as 0 and 1, so they need no cast. */
    private RelDataType numeric(RelDataType type) {
        if (SqlTypeUtil.isCharacter(type)) {
            return nullable(SqlTypeName.DOUBLE);
        }
        if (!SqlTypeUtil.isNumeric(type) && !SqlTypeUtil.isBoolean(type)) {
            throw mismatch(type, "a number", "its argument");
        }
        return type;
    }

    /**
     * A type for both a shifted value and its default. Text stands for a date, as in comparisons.
     */
    private RelDataType common(RelDataType value, RelDataType fallback) {
        RelDataType common =
                SqlTypeUtil.isDatetime(value) && SqlTypeUtil.isCharacter(fallback)
                        ? value
                        : new Types((FlinkTypeFactory) factory)
                                .common(value, fallback)
                                .orElseThrow(() -> mismatch(fallback, "a " + value, "its default"));
        return SqlTypeUtil.isNull(common)
                ? nullable(SqlTypeName.INTEGER)
                : factory.createTypeWithNullability(common, true);
    }

    private void requireWhole(RelDataType type, String role) {
        if (!SqlTypeUtil.isIntType(type)) {
            throw mismatch(type, "an integer", role);
        }
    }

    private UserError mismatch(RelDataType actual, String wanted, String role) {
        return new UserError(
                function.sqlName()
                        + " needs "
                        + wanted
                        + " as "
                        + role
                        + ", not "
                        + actual
                        + ". Add a CAST.");
    }

    private RelDataType nullable(SqlTypeName name) {
        return factory.createTypeWithNullability(factory.createSqlType(name), true);
    }
}
