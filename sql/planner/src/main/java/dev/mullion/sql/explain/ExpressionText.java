package dev.mullion.sql.explain;

import dev.mullion.columnar.text.NumberText;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlStrings;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDigestIncludeType;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Writes the expressions of a plan as SQL, over the names of their input's columns. */
record ExpressionText(List<String> columns, RexBuilder builder) {
    private static final String COLLATION_KEY = "$collation_key";
    private static final Set<String> KEY_FORMS =
            Set.of(
                    "$undecoded",
                    "$float_key",
                    "$float_of_key",
                    "$sortable",
                    "$once",
                    COLLATION_KEY);
    private static final Set<String> GUARDS = Set.of("$sum_overflow", "$too_many_rows");
    private static final Map<String, SqlOperator> OPERATORS =
            Map.of(
                    "$add",
                    SqlStdOperatorTable.PLUS,
                    "$decimal_add",
                    SqlStdOperatorTable.PLUS,
                    "$subtract",
                    SqlStdOperatorTable.MINUS,
                    "$decimal_subtract",
                    SqlStdOperatorTable.MINUS,
                    "$divide",
                    SqlStdOperatorTable.DIVIDE,
                    "$multiply",
                    SqlStdOperatorTable.MULTIPLY,
                    "$decimal_multiply",
                    SqlStdOperatorTable.MULTIPLY,
                    "$decimal_divide",
                    SqlStdOperatorTable.DIVIDE,
                    "$like",
                    SqlStdOperatorTable.LIKE);

    String text(RexNode planned) {
        RexNode node = asWritten(planned);
        if (node instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        } else if (node instanceof RexLiteral literal) {
            return literal(literal);
        } else if (node instanceof RexFieldAccess field) {
            return field.getField().getName();
        }
        return node instanceof RexCall call ? call(call) : node.toString();
    }

    /** Undoes what the planner adds to get MySQL's results from Flink's operators. */
    private RexNode asWritten(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return node;
        }
        List<RexNode> operands = call.getOperands();
        if (isTransparent(call)) {
            return asWritten(operands.get(0));
        }
        if (call.isA(SqlKind.SEARCH)) {
            return RexUtil.expandSearch(builder, null, call);
        }
        if (call.isA(SqlKind.CASE)
                && operands.size() == 3
                && operands.get(1) instanceof RexCall failure
                && GUARDS.contains(failure.getOperator().getName())) {
            return asWritten(operands.get(2));
        }
        SqlOperator operator = OPERATORS.get(call.getOperator().getName());
        return operator == null
                ? call
                : builder.makeCall(call.getType(), operator, operands.subList(0, 2));
    }

    private static boolean isTransparent(RexCall call) {
        return RexUtil.isLosslessCast(call)
                || KEY_FORMS.contains(call.getOperator().getName())
                || (call.isA(SqlKind.CAST) && SqlTypeUtil.isApproximateNumeric(call.getType()));
    }

    /** Whether the expression is a column, at most in a wider type. */
    static boolean isColumn(RexNode node) {
        return node instanceof RexInputRef
                || (node instanceof RexCall call
                        && isTransparent(call)
                        && isColumn(call.getOperands().get(0)));
    }

    String names(Iterable<Integer> positions) {
        StringJoiner names = new StringJoiner(", ");
        positions.forEach(position -> names.add(columns.get(position)));
        return names.toString();
    }

    String order(RelCollation collation) {
        return collation.getFieldCollations().stream()
                .map(this::sortKey)
                .collect(Collectors.joining(", "));
    }

    String aggregate(AggregateCall call) {
        return name(call.getAggregation())
                + "("
                + (call.isDistinct() ? "DISTINCT " : "")
                + (call.getArgList().isEmpty() ? "*" : names(call.getArgList()))
                + ")"
                + (call.filterArg < 0 ? "" : " FILTER (WHERE " + columns.get(call.filterArg) + ")");
    }

    private String sortKey(RelFieldCollation key) {
        boolean descending = key.getDirection().isDescending();
        boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
        return columns.get(key.getFieldIndex())
                + (descending ? " DESC" : "")
                + (nullsFirst != descending ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    private String call(RexCall call) {
        SqlOperator operator = call.getOperator();
        List<String> operands = call.getOperands().stream().map(o -> operand(call, o)).toList();
        if (call.isA(SqlKind.CAST)) {
            return "cast(" + operands.get(0) + " AS " + call.getType() + ")";
        }
        if (call.isA(SqlKind.CASE)) {
            StringBuilder text = new StringBuilder("CASE");
            for (int i = 0; i + 1 < operands.size(); i += 2) {
                text.append(" WHEN ")
                        .append(operands.get(i))
                        .append(" THEN ")
                        .append(operands.get(i + 1));
            }
            return text + " ELSE " + operands.get(operands.size() - 1) + " END";
        }
        if (call.isA(SqlKind.LIKE)) {
            return operands.get(0) + " " + operator.getName() + " " + operands.get(1);
        }
        return switch (operator.getSyntax()) {
            case BINARY -> String.join(" " + operator.getName() + " ", operands);
            case PREFIX -> operator.getName() + " " + operands.get(0);
            case POSTFIX -> operands.get(0) + " " + operator.getName();
            default -> name(operator) + "(" + String.join(", ", operands) + ")";
        };
    }

    private String operand(RexCall parent, RexNode operand) {
        // A constant beside a key is a key too, and must not pass for the user's text.
        if (RexUtil.removeCast(operand) instanceof RexCall key
                && key.getOperator().getName().equals(COLLATION_KEY)
                && parent.getOperands().stream().anyMatch(RexLiteral.class::isInstance)) {
            return call(key);
        }
        RexNode plain = asWritten(operand);
        boolean needsBrackets =
                isOperator(parent)
                        && plain instanceof RexCall call
                        && isOperator(call)
                        && call.getOperator().getLeftPrec() <= parent.getOperator().getRightPrec();
        return needsBrackets ? "(" + text(plain) + ")" : text(plain);
    }

    private static boolean isOperator(RexCall call) {
        SqlSyntax syntax = call.getOperator().getSyntax();
        return syntax == SqlSyntax.BINARY
                || syntax == SqlSyntax.PREFIX
                || syntax == SqlSyntax.POSTFIX;
    }

    private static String name(SqlOperator operator) {
        return Names.fold(operator.getName()).replace("$", "");
    }

    @SuppressWarnings("NullAway") // Calcite's annotation asks for fields that are always set.
    static String literal(RexLiteral literal) {
        if (literal.isNull()) {
            return "NULL";
        }
        if (SqlTypeUtil.isCharacter(literal.getType())) {
            return SqlStrings.quote(String.valueOf(literal.getValueAs(String.class)));
        }
        if (SqlTypeUtil.isNumeric(literal.getType())) {
            return SqlTypeUtil.isExactNumeric(literal.getType())
                    ? literal.getValueAs(BigDecimal.class).toPlainString()
                    : NumberText.format(literal.getValueAs(Double.class));
        }
        String text = literal.computeDigest(RexDigestIncludeType.NO_TYPE);
        return SqlTypeUtil.isDatetime(literal.getType()) ? SqlStrings.quote(text) : text;
    }
}
