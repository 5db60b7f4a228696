package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.IntervalContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import dev.mullion.sql.grammar.MullionParser.ValueContext;
import dev.mullion.sql.window.WindowCalls;
import dev.mullion.udf.values.CompoundUnit;
import java.math.BigDecimal;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.jspecify.annotations.Nullable;

/** Builds the Calcite trees of the expressions in one clause of a query. */
public final class ExpressionBuilder {
    private final QueryBuilder queries;
    private final SelectNames names;
    private final SelectNames.Aliases aliases;

    ExpressionBuilder(QueryBuilder queries, SelectNames names, SelectNames.Aliases aliases) {
        this.queries = queries;
        this.names = names;
        this.aliases = aliases;
    }

    /** For expressions that belong to no select list. */
    ExpressionBuilder(QueryBuilder queries, Scope scope) {
        this(queries, new SelectNames(scope, new SelectList(), null), SelectNames.Aliases.HIDDEN);
    }

    public SqlNode expression(ExpressionContext expression) {
        return expression instanceof PlainContext plain
                ? value(plain.value())
                : queries.nested(expression, () -> expression.accept(new PredicateBuilder(this)));
    }

    /** The expression as a BOOLEAN: a number is true unless it is zero. */
    public SqlNode condition(ExpressionContext expression) {
        SqlNode node = expression(expression);
        return expression instanceof PlainContext ? truth(node) : node;
    }

    /** The key within DESC, NULLS FIRST and NULLS LAST, as far as they are written. */
    public SqlNode sortItem(SortItemContext item) {
        return ordered(expression(item.expression()), item);
    }

    /** The call with its arguments and DISTINCT, but with no FILTER or OVER. */
    public SqlCall aggregateCall(FunctionCallContext call) {
        return new CallBuilder(this, call).aggregate();
    }

    /** A number of some single unit. */
    public record Interval(SqlNode count, String unit) {}

    /** Counts an interval such as {@code '1 6' DAY_HOUR} in its smallest unit. */
    public Interval interval(IntervalContext interval) {
        SqlNode count = expression(interval.expression());
        String unit = Names.of(interval.unit);
        return At.node(interval.unit, () -> CompoundUnit.named(unit))
                .map(
                        compound ->
                                new Interval(
                                        call(
                                                "interval_count",
                                                interval,
                                                count,
                                                Literals.node(unit, position(interval))),
                                        compound.smallest().name()))
                .orElseGet(() -> new Interval(count, unit));
    }

    public SqlParserPos position(ParserRuleContext node) {
        return Positions.of(node);
    }

    public UserError error(ParserRuleContext node, String message) {
        return Positions.error(node, message);
    }

    public DialectFunctions functions() {
        return queries.resolver().functions();
    }

    static SqlNode ordered(SqlNode key, SortItemContext item) {
        SqlParserPos position = Positions.of(item);
        SqlNode directed =
                item.DESC() == null ? key : SqlStdOperatorTable.DESC.createCall(position, key);
        if (item.nulls == null) {
            return directed;
        }
        return (item.FIRST() == null
                        ? SqlStdOperatorTable.NULLS_LAST
                        : SqlStdOperatorTable.NULLS_FIRST)
                .createCall(position, directed);
    }

    List<SqlNode> expressions(List<ExpressionContext> expressions) {
        return expressions.stream().map(this::expression).toList();
    }

    SqlNode value(ValueContext value) {
        return Literals.constant(value)
                .map(constant -> literal(constant.value(), Positions.of(value)))
                .orElseGet(() -> queries.nested(value, () -> value.accept(new ValueBuilder(this))));
    }

    /** Calcite refuses an exact literal whose digits do not fit in 64 bits, so that is a cast. */
    private SqlNode literal(@Nullable Object value, SqlParserPos position) {
        SqlNode node = Literals.node(value, position);
        if (node instanceof SqlNumericLiteral number
                && number.isExact()
                && value instanceof BigDecimal exact
                && exact.unscaledValue().bitLength() >= Long.SIZE) {
            int scale = Math.max(0, exact.scale());
            return functions()
                    .cast(new DecimalType(Math.max(exact.precision(), scale), scale), true)
                    .createCall(position, Literals.node(exact.toPlainString(), position));
        }
        return node;
    }

    /** An expression that Flink will carry as a column, so that a bare NULL needs a type. */
    SqlNode typed(SqlNode node) {
        return SqlUtil.isNullLiteral(node, false)
                ? functions()
                        .cast(new TinyIntType(), true)
                        .createCall(node.getParserPosition(), node)
                : node;
    }

    SqlNode truth(SqlNode node) {
        return functions().call("$condition", node.getParserPosition(), List.of(node));
    }

    SqlNode call(String function, ParserRuleContext at, SqlNode... operands) {
        return functions().call(function, Positions.of(at), List.of(operands));
    }

    SqlNode column(QualifiedNameContext name) {
        return names.resolve(Names.parts(name), aliases, Positions.of(name));
    }

    SqlNode variable(Token variable) {
        functions().noteSession();
        String signs = variable.getType() == MullionLexer.SYSTEM_VARIABLE ? "@@" : "@";
        return literal(
                queries.resolver().variable(signs + Names.text(variable)), Positions.of(variable));
    }

    BoundSubquery subquery(QueryContext query) {
        return names.subquery(query, () -> BoundSubquery.of(queries, query, names.scope()));
    }

    SqlNode windowCall(FunctionCallContext call) {
        names.noteWindow();
        return WindowCalls.build(
                call,
                names.windows(),
                new ExpressionBuilder(queries, names, SelectNames.Aliases.AFTER_READABLE_COLUMNS));
    }

    /** Notes that the query aggregates. Within the call a column beats an alias, in any clause. */
    ExpressionBuilder enterAggregate() {
        names.noteAggregate();
        return aliases == SelectNames.Aliases.HIDDEN
                ? this
                : new ExpressionBuilder(queries, names, SelectNames.Aliases.AFTER_COLUMNS);
    }
}
