package dev.mullion.sql.window;

import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.WindowClauseContext;
import dev.mullion.sql.parse.ExpressionBuilder;
import dev.mullion.sql.parse.Literals;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.window.WindowFunction.Family;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the Calcite tree of a call with an OVER clause. */
public final class WindowCalls {
    private final FunctionCallContext call;
    private final ExpressionBuilder expressions;
    private final SqlParserPos position;
    private final String name;
    private final @Nullable WindowFunction function;

    private WindowCalls(FunctionCallContext call, ExpressionBuilder expressions) {
        this.call = call;
        this.expressions = expressions;
        position = expressions.position(call);
        name = call.functionName().getText().replace("`", "").toLowerCase(Locale.ROOT);
        function =
                name.equals(WindowFunction.APPROXIMATE_COUNT)
                        ? null
                        : WindowFunction.named(name).orElse(null);
    }

    public static SqlNode build(
            FunctionCallContext call,
            @Nullable WindowClauseContext windows,
            ExpressionBuilder expressions) {
        return new WindowCalls(call, expressions).over(NamedWindows.resolve(call.over(), windows));
    }

    /** The names of the functions that mean nothing without an OVER clause. */
    public static List<String> namesThatNeedOver() {
        return Arrays.stream(WindowFunction.values())
                .filter(function -> function.family != Family.AGGREGATE)
                .flatMap(WindowFunction::names)
                .toList();
    }

    private SqlNode over(NamedWindows.Window window) {
        List<SqlNode> partition =
                new ArrayList<>(window.partition().stream().map(expressions::expression).toList());
        List<SqlNode> filter =
                call.filterClause() == null
                        ? List.of()
                        : List.of(expressions.condition(call.filterClause().expression()));
        partition.add(
                new CallDetails(FrameSyntax.read(window.frame(), expressions), flags(), position)
                        .createCall(position, filter));
        // Calcite is shown a frame that may be empty, so that it takes every result to be nullable.
        SqlNode before =
                SqlWindow.createPreceding(SqlLiteral.createExactNumeric("1", position), position);
        SqlWindow shown =
                SqlWindow.create(
                        null,
                        null,
                        new SqlNodeList(partition, position),
                        new SqlNodeList(
                                window.order().stream().map(expressions::sortItem).toList(),
                                position),
                        SqlLiteral.createBoolean(true, position),
                        SqlWindow.createUnboundedPreceding(position),
                        before,
                        null,
                        position);
        return SqlStdOperatorTable.OVER.createCall(
                position,
                function == null ? expressions.aggregateCall(call) : ownCall(function),
                shown);
    }

    private CallDetails.Flags flags() {
        Family family = function == null ? Family.AGGREGATE : function.family;
        boolean distinct = call.quantifier() != null && call.quantifier().DISTINCT() != null;
        refuseIf(distinct && family != Family.AGGREGATE, "DISTINCT", "aggregates");
        refuseIf(call.filterClause() != null && family != Family.AGGREGATE, "FILTER", "aggregates");
        refuseIf(
                !call.nullTreatment().isEmpty() && family != Family.SHIFT && family != Family.VALUE,
                "IGNORE NULLS or RESPECT NULLS",
                "lag, lead, first_value, last_value and nth_value");
        refuseIf(
                call.edge != null && function != WindowFunction.NTH_VALUE,
                "FROM FIRST or FROM LAST",
                "nth_value");
        refuseIf(
                call.orderBy() != null && function != null,
                "ORDER BY among its arguments",
                "group_concat");
        return new CallDetails.Flags(
                distinct,
                ignoresNullsByArgument().orElse(false)
                        || call.nullTreatment().stream()
                                .anyMatch(treatment -> treatment.IGNORE() != null),
                call.edge != null && call.edge.getType() == MullionParser.LAST);
    }

    /** Doris writes IGNORE NULLS as a second argument: {@code first_value(x, true)}. */
    private Optional<Boolean> ignoresNullsByArgument() {
        if ((function != WindowFunction.FIRST_VALUE && function != WindowFunction.LAST_VALUE)
                || call.arguments.size() != 2) {
            return Optional.empty();
        }
        return Literals.constant(call.arguments.get(1))
                .map(constant -> constant.value() instanceof Boolean ignore ? ignore : null);
    }

    private void refuseIf(boolean misused, String clause, String rightfulUsers) {
        if (misused) {
            throw Positions.error(
                    call,
                    name
                            + " cannot take "
                            + clause
                            + ", which is for "
                            + rightfulUsers
                            + ". Leave it out.");
        }
    }

    private SqlCall ownCall(WindowFunction own) {
        List<SqlNode> arguments = arguments();
        boolean star =
                call.children.stream()
                        .anyMatch(
                                child ->
                                        child instanceof TerminalNode
                                                && child.getText().equals("*"));
        if (star && own != WindowFunction.COUNT) {
            throw Positions.error(call, "Only count takes *. Name a column.");
        }
        if (!own.takes(arguments.size())) {
            String wanted =
                    own.minArguments
                            + (own.maxArguments > own.minArguments
                                    ? " to " + own.maxArguments
                                    : "");
            throw Positions.error(
                    call,
                    name
                            + " takes "
                            + wanted
                            + " argument(s), and was given "
                            + arguments.size()
                            + ".");
        }
        switch (own) {
            case NTILE -> requireAtLeast(1, arguments.get(0), "number of buckets");
            case NTH_VALUE -> requireAtLeast(1, arguments.get(1), "row number");
            case LAG, LEAD ->
                    arguments.stream()
                            .skip(1)
                            .limit(1)
                            .forEach(offset -> requireAtLeast(0, offset, "offset"));
            default -> {}
        }
        return new WindowOperator(own).createCall(position, arguments);
    }

    private void requireAtLeast(int least, SqlNode argument, String role) {
        if (argument instanceof SqlNumericLiteral number
                && number.getValueAs(BigDecimal.class).compareTo(BigDecimal.valueOf(least)) < 0) {
            throw Positions.error(
                    argument.getParserPosition(),
                    "The "
                            + role
                            + " of "
                            + name
                            + " is "
                            + number.toValue()
                            + ". It must be "
                            + least
                            + " or more.");
        }
    }

    private List<SqlNode> arguments() {
        return call.arguments.stream()
                .limit(ignoresNullsByArgument().isPresent() ? 1 : call.arguments.size())
                .map(expressions::expression)
                .toList();
    }
}
