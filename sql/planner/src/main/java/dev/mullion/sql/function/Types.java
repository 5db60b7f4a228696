package dev.mullion.sql.function;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;

/** Makes types, and finds the type in which values of two types meet. */
public final class Types {
    public static final int MAX_DIGITS = DecimalType.MAX_PRECISION;

    /** The digits that a DOUBLE holds exactly. */
    private static final int DOUBLE_DIGITS = 15;

    /** The fraction digits that a string keeps when it meets a number too long for DOUBLE. */
    private static final int STRING_SCALE = 10;

    private final FlinkTypeFactory factory;

    public Types(FlinkTypeFactory factory) {
        this.factory = factory;
    }

    /** The type of a result that may be either: of CASE, COALESCE or UNION. */
    public Optional<RelDataType> common(RelDataType left, RelDataType right) {
        Family a = Family.of(left);
        Family b = Family.of(right);
        if (a == Family.NULL || b == Family.NULL) {
            return Optional.of(a == Family.NULL ? right : left);
        }
        if (a == Family.OBJECT || b == Family.OBJECT) {
            return Optional.of(left).filter(type -> same(left, right));
        }
        if (SqlTypeUtil.isArray(left) && SqlTypeUtil.isArray(right)) {
            return common(element(left), element(right)).map(this::array);
        }
        if (a == Family.OTHER || b == Family.OTHER) {
            return a == b
                    ? Optional.ofNullable(factory.leastRestrictive(List.of(left, right)))
                    : Optional.empty();
        }
        if (a == Family.BINARY || b == Family.BINARY) {
            return Optional.of(of(ValueType.BYTES.sqlType()));
        }
        if (a != Family.STRING && same(left, right)) {
            return Optional.of(left);
        }
        if (a.isNumeric() && b.isNumeric()) {
            return Optional.of(commonNumber(left, right));
        }
        if (a.hasDate() && b.hasDate()) {
            return Optional.of(datetime(Math.max(fractionDigits(left), fractionDigits(right))));
        }
        if (a == Family.TIME && b == Family.TIME) {
            return Optional.of(left.getPrecision() > right.getPrecision() ? left : right);
        }
        return Optional.of(string());
    }

    /**
     * The type in which two values are compared: a string becomes the number or date that it meets.
     */
    Optional<RelDataType> compared(RelDataType left, RelDataType right) {
        ObjectRules.refuse(left, "compared");
        ObjectRules.refuse(right, "compared");
        return asCompared(left, right)
                .or(() -> asCompared(right, left))
                .or(
                        () ->
                                common(left, right)
                                        .filter(
                                                type ->
                                                        Family.of(type) != Family.STRING
                                                                || (isText(left)
                                                                        && isText(right))));
    }

    private Optional<RelDataType> asCompared(RelDataType converted, RelDataType other) {
        Family from = Family.of(converted);
        Family to = Family.of(other);
        if (from == Family.STRING || (from.isNumeric() && !to.isNumeric())) {
            return Optional.ofNullable(
                    switch (to) {
                        case DATE, DATETIME ->
                                datetime(Math.max(TimeText.MAX_PRECISION, fractionDigits(other)));
                        case TIME -> of(ValueType.TIME.sqlType());
                        case BOOLEAN -> other;
                        case FLOATING -> of(SqlTypeName.DOUBLE);
                        case INTEGER, DECIMAL ->
                                digits(other) <= DOUBLE_DIGITS
                                        ? of(SqlTypeName.DOUBLE)
                                        : decimal(
                                                MAX_DIGITS,
                                                Math.max(
                                                        scale(other),
                                                        Math.min(
                                                                STRING_SCALE,
                                                                MAX_DIGITS - wholeDigits(other))));
                        default -> null;
                    });
        }
        return Optional.empty();
    }

    private static boolean isText(RelDataType type) {
        return Family.of(type) == Family.STRING || Family.of(type) == Family.NULL;
    }

    private RelDataType commonNumber(RelDataType left, RelDataType right) {
        EnumSet<Family> families = EnumSet.of(Family.of(left), Family.of(right));
        if (families.contains(Family.FLOATING)) {
            return of(SqlTypeName.DOUBLE);
        }
        if (families.contains(Family.DECIMAL)) {
            // Fraction digits give way, so that no value goes out of range.
            int whole = Math.max(wholeDigits(left), wholeDigits(right));
            int scale = Math.max(scale(left), scale(right));
            return decimal(
                    whole + scale,
                    Math.min(scale, Math.max(MAX_DIGITS - whole, Math.min(scale, 6))));
        }
        return integer(Math.max(bits(left), bits(right)));
    }

    public boolean same(RelDataType left, RelDataType right) {
        return SqlTypeUtil.equalSansNullability(factory, left, right);
    }

    public RelDataType nullable(RelDataType type, boolean nullable) {
        return factory.createTypeWithNullability(type, nullable);
    }

    public RelDataType of(SqlTypeName name) {
        return factory.createSqlType(name);
    }

    public RelDataType of(LogicalType type) {
        return factory.createFieldTypeFromLogicalType(type);
    }

    public RelDataType string() {
        return factory.createSqlType(SqlTypeName.VARCHAR, Integer.MAX_VALUE);
    }

    /** An array whose elements may be NULL. */
    public RelDataType array(RelDataType element) {
        return factory.createArrayType(nullable(element, true), -1);
    }

    static RelDataType element(RelDataType array) {
        if (!SqlTypeUtil.isArray(array)) {
            throw new UserError("An array is needed here, not " + name(array) + ".");
        }
        return requireNonNull(array.getComponentType());
    }

    public RelDataType datetime(int precision) {
        return factory.createSqlType(SqlTypeName.TIMESTAMP, precision);
    }

    /** The precision is capped at 38. */
    public RelDataType decimal(int precision, int scale) {
        return factory.createSqlType(
                SqlTypeName.DECIMAL,
                Math.max(1, Math.min(precision, MAX_DIGITS)),
                Math.min(scale, MAX_DIGITS));
    }

    /** The narrowest integer type with that many bits, or else BIGINT. */
    RelDataType integer(int bits) {
        return of(
                bits <= Byte.SIZE
                        ? SqlTypeName.TINYINT
                        : bits <= Short.SIZE
                                ? SqlTypeName.SMALLINT
                                : bits <= Integer.SIZE ? SqlTypeName.INTEGER : SqlTypeName.BIGINT);
    }

    public static int bits(RelDataType integer) {
        return switch (integer.getSqlTypeName()) {
            case BOOLEAN, TINYINT -> Byte.SIZE;
            case SMALLINT -> Short.SIZE;
            case INTEGER -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    public static int digits(RelDataType exact) {
        return exact.getPrecision();
    }

    static int scale(RelDataType exact) {
        return Family.of(exact) == Family.DECIMAL ? exact.getScale() : 0;
    }

    public static int wholeDigits(RelDataType exact) {
        return digits(exact) - scale(exact);
    }

    static int fractionDigits(RelDataType temporal) {
        return Family.of(temporal) == Family.DATE ? 0 : temporal.getPrecision();
    }

    /** The type as our SQL spells it. */
    public static String name(RelDataType type) {
        return ObjectTypes.name(FlinkTypeFactory.toLogicalType(type))
                .replace(" NOT NULL", "")
                .replace("TIMESTAMP(", "DATETIME(");
    }
}
