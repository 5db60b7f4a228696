package dev.mullion.sql.index;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a condition is true wherever some facts are. What it cannot prove counts as false.
 */
final class Implication {
    /** {@code value} compared with a constant. */
    private record Bound(RexNode value, SqlKind relation, RexLiteral constant) {}

    private Implication() {}

    static boolean holds(List<RexNode> facts, RexNode condition) {
        if (condition.isAlwaysTrue() || facts.contains(condition)) {
            return true;
        }
        if (condition.isA(SqlKind.AND)) {
            return operands(condition).allMatch(part -> holds(facts, part));
        }
        return (condition.isA(SqlKind.OR)
                        && operands(condition).anyMatch(part -> holds(facts, part)))
                || facts.stream().anyMatch(fact -> follows(fact, condition));
    }

    private static boolean follows(RexNode fact, RexNode condition) {
        if (fact.isA(SqlKind.OR)) {
            return operands(fact).allMatch(part -> holds(RelOptUtil.conjunctions(part), condition));
        }
        Bound known = bound(fact);
        if (known == null) {
            return false;
        }
        if (condition.isA(SqlKind.IS_NOT_NULL)) {
            return operands(condition).map(Rexes::bare).allMatch(known.value()::equals);
        }
        Bound wanted = bound(condition);
        return wanted != null && wanted.value().equals(known.value()) && narrows(known, wanted);
    }

    private static boolean narrows(Bound known, Bound wanted) {
        Integer order = compare(known.constant(), wanted.constant());
        if (order == null) {
            return false;
        }
        SqlKind is = known.relation();
        boolean atMost =
                is == SqlKind.EQUALS || is == SqlKind.LESS_THAN || is == SqlKind.LESS_THAN_OR_EQUAL;
        boolean atLeast =
                is == SqlKind.EQUALS
                        || is == SqlKind.GREATER_THAN
                        || is == SqlKind.GREATER_THAN_OR_EQUAL;
        boolean below = atMost && (order < 0 || (order == 0 && is == SqlKind.LESS_THAN));
        boolean above = atLeast && (order > 0 || (order == 0 && is == SqlKind.GREATER_THAN));
        return switch (wanted.relation()) {
            case EQUALS -> is == SqlKind.EQUALS && order == 0;
            case NOT_EQUALS -> below || above || (is == SqlKind.NOT_EQUALS && order == 0);
            case LESS_THAN -> below;
            case GREATER_THAN -> above;
            case LESS_THAN_OR_EQUAL -> atMost && order <= 0;
            default -> atLeast && order >= 0;
        };
    }

    /** Floating-point constants are left out, as the plan may round them before it compares. */
    private static @Nullable Integer compare(RexLiteral first, RexLiteral second) {
        RelDataType a = first.getType();
        RelDataType b = second.getType();
        if (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b)) {
            return compare(first, second, BigDecimal.class);
        }
        if (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b)) {
            return Arrays.compareUnsigned(utf8(first), utf8(second));
        }
        if (a.getSqlTypeName() != b.getSqlTypeName()) {
            return null;
        }
        return switch (a.getSqlTypeName()) {
            case DATE -> compare(first, second, DateString.class);
            case TIMESTAMP -> compare(first, second, TimestampString.class);
            default -> null;
        };
    }

    private static <T extends Comparable<T>> Integer compare(
            RexLiteral first, RexLiteral second, Class<T> type) {
        return requireNonNull(first.getValueAs(type))
                .compareTo(requireNonNull(second.getValueAs(type)));
    }

    private static byte[] utf8(RexLiteral text) {
        return requireNonNull(text.getValueAs(String.class)).getBytes(StandardCharsets.UTF_8);
    }

    private static @Nullable Bound bound(RexNode condition) {
        if (!condition.isA(SqlKind.BINARY_COMPARISON)
                || condition.isA(
                        EnumSet.of(SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM))) {
            return null;
        }
        List<RexNode> sides = operands(condition).map(Rexes::bare).toList();
        if (sides.get(1) instanceof RexLiteral constant && !constant.isNull()) {
            return new Bound(sides.get(0), condition.getKind(), constant);
        }
        return sides.get(0) instanceof RexLiteral constant && !constant.isNull()
                ? new Bound(sides.get(1), condition.getKind().reverse(), constant)
                : null;
    }

    private static Stream<RexNode> operands(RexNode call) {
        return ((RexCall) call).getOperands().stream();
    }
}
