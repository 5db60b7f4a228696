package dev.mullion.sql.parse;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ArrayContext;
import dev.mullion.sql.grammar.MullionParser.BareCallContext;
import dev.mullion.sql.grammar.MullionParser.BinaryContext;
import dev.mullion.sql.grammar.MullionParser.CallContext;
import dev.mullion.sql.grammar.MullionParser.CaseValueContext;
import dev.mullion.sql.grammar.MullionParser.CastContext;
import dev.mullion.sql.grammar.MullionParser.CollatedContext;
import dev.mullion.sql.grammar.MullionParser.ColumnContext;
import dev.mullion.sql.grammar.MullionParser.DefaultValueContext;
import dev.mullion.sql.grammar.MullionParser.ExistsContext;
import dev.mullion.sql.grammar.MullionParser.ExtractContext;
import dev.mullion.sql.grammar.MullionParser.IntervalContext;
import dev.mullion.sql.grammar.MullionParser.JsonPathContext;
import dev.mullion.sql.grammar.MullionParser.ParenthesizedContext;
import dev.mullion.sql.grammar.MullionParser.PositionContext;
import dev.mullion.sql.grammar.MullionParser.RecodeContext;
import dev.mullion.sql.grammar.MullionParser.SubqueryContext;
import dev.mullion.sql.grammar.MullionParser.SubscriptContext;
import dev.mullion.sql.grammar.MullionParser.SubstringContext;
import dev.mullion.sql.grammar.MullionParser.TrimContext;
import dev.mullion.sql.grammar.MullionParser.TypedLiteralContext;
import dev.mullion.sql.grammar.MullionParser.UnaryContext;
import dev.mullion.sql.grammar.MullionParser.VariableContext;
import dev.mullion.sql.grammar.MullionParser.WhenClauseContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Builds the alternatives of the rule {@code value}, other than literals. */
final class ValueBuilder extends MullionParserBaseVisitor<SqlNode> {
    private final ExpressionBuilder builder;

    ValueBuilder(ExpressionBuilder builder) {
        this.builder = builder;
    }

    @Override
    public SqlNode visitTypedLiteral(TypedLiteralContext literal) {
        return builder.call(
                "$" + Names.fold(literal.type.getText()) + "_literal",
                literal,
                text(Names.text(literal.STRING().getSymbol()), literal));
    }

    @Override
    public SqlNode visitInterval(IntervalContext interval) {
        throw builder.error(
                interval, "An INTERVAL can only be added to a date or subtracted from one.");
    }

    @Override
    public SqlNode visitDefaultValue(DefaultValueContext value) {
        throw builder.error(
                value,
                "DEFAULT stands only for a whole value in INSERT ... VALUES. As a name, write `"
                        + value.getText()
                        + "`.");
    }

    @Override
    public SqlNode visitVariable(VariableContext variable) {
        return builder.variable(variable.token);
    }

    @Override
    public SqlNode visitCaseValue(CaseValueContext value) {
        Nodes.checkTerms(value.whenClause().size(), value);
        List<SqlNode> operands = new ArrayList<>();
        if (value.subject != null) {
            operands.add(builder.expression(value.subject));
        }
        for (WhenClauseContext when : value.whenClause()) {
            operands.addAll(builder.expressions(when.expression()));
        }
        operands.add(
                value.otherwise == null
                        ? Literals.node(null, Positions.of(value))
                        : builder.expression(value.otherwise));
        return builder.functions()
                .call(value.subject == null ? "$case" : "$case_of", Positions.of(value), operands);
    }

    @Override
    public SqlNode visitCast(CastContext cast) {
        SqlNode operand = builder.expression(cast.expression());
        if (cast.dataType().getText().matches("(?i)jsonb?")) {
            return builder.call("$to_json", cast, operand);
        }
        return builder.functions()
                .cast(TypeNames.resolve(cast.dataType()), cast.TRY_CAST() != null)
                .createCall(Positions.of(cast), operand);
    }

    @Override
    public SqlNode visitRecode(RecodeContext recode) {
        return builder.call("concat", recode, builder.expression(recode.expression()));
    }

    @Override
    public SqlNode visitExtract(ExtractContext extract) {
        return builder.call(
                "$extract",
                extract,
                text(Names.of(extract.unit), extract),
                builder.expression(extract.expression()));
    }

    @Override
    public SqlNode visitPosition(PositionContext position) {
        return builder.call(
                "locate",
                position,
                builder.value(position.value(0)),
                builder.value(position.value(1)));
    }

    @Override
    public SqlNode visitSubstring(SubstringContext substring) {
        return builder.functions()
                .call(
                        "substr",
                        Positions.of(substring),
                        builder.expressions(substring.expression()));
    }

    @Override
    public SqlNode visitTrim(TrimContext trim) {
        String function =
                trim.LEADING() != null ? "ltrim" : trim.TRAILING() != null ? "rtrim" : "trim";
        return builder.call(
                function,
                trim,
                builder.expression(trim.text),
                trim.removed == null ? text(" ", trim) : builder.expression(trim.removed));
    }

    @Override
    public SqlNode visitExists(ExistsContext exists) {
        BoundSubquery subquery = builder.subquery(exists.query());
        return subquery.parameters().exists(subquery.node(), Positions.of(exists));
    }

    @Override
    public SqlNode visitArray(ArrayContext array) {
        return builder.functions()
                .call("array", Positions.of(array), builder.expressions(array.expression()));
    }

    @Override
    public SqlNode visitCall(CallContext call) {
        return new CallBuilder(builder, call.functionCall()).build();
    }

    @Override
    public SqlNode visitBareCall(BareCallContext call) {
        return builder.call(Names.fold(call.getText()), call);
    }

    @Override
    public SqlNode visitColumn(ColumnContext column) {
        return builder.column(column.qualifiedName());
    }

    @Override
    public SqlNode visitSubquery(SubqueryContext scalar) {
        BoundSubquery subquery = builder.subquery(scalar.query()).ofWidth(1, scalar);
        return subquery.parameters().scalar(subquery.node(), Positions.of(scalar));
    }

    @Override
    public SqlNode visitParenthesized(ParenthesizedContext list) {
        List<SqlNode> items = builder.expressions(list.expression());
        return items.size() == 1
                ? items.get(0)
                : SqlStdOperatorTable.ROW.createCall(Positions.of(list), items);
    }

    @Override
    public SqlNode visitSubscript(SubscriptContext subscript) {
        return builder.call(
                "element_at",
                subscript,
                builder.value(subscript.value()),
                builder.expression(subscript.expression()));
    }

    @Override
    public SqlNode visitJsonPath(JsonPathContext arrow) {
        SqlNode json =
                builder.call(
                        "json_extract",
                        arrow,
                        builder.value(arrow.value()),
                        text(Names.text(arrow.STRING().getSymbol()), arrow));
        return arrow.unquoted == null ? json : builder.call("json_unquote", arrow, json);
    }

    @Override
    public SqlNode visitCollated(CollatedContext clause) {
        return builder.functions()
                .collate(
                        builder.value(clause.value()),
                        At.node(clause.alias(), () -> Collation.named(Names.of(clause.alias()))));
    }

    @Override
    public SqlNode visitUnary(UnaryContext unary) {
        SqlNode operand = builder.value(unary.value());
        return switch (unary.operator.getType()) {
            case MullionLexer.DASH -> builder.call("negative", unary, operand);
            case MullionLexer.TILDE -> builder.call("bitnot", unary, operand);
            case MullionLexer.BANG -> Nodes.not(builder.truth(operand));
            case MullionLexer.BINARY -> builder.functions().collate(operand, Collation.BINARY);
            default -> operand;
        };
    }

    @Override
    public SqlNode visitBinary(BinaryContext binary) {
        boolean plus = binary.PLUS() != null;
        if ((plus || binary.DASH() != null) && binary.right instanceof IntervalContext interval) {
            return CallBuilder.shift(
                    builder, plus ? "date_add" : "date_sub", builder.value(binary.left), interval);
        }
        if (plus && binary.left instanceof IntervalContext interval) {
            return CallBuilder.shift(builder, "date_add", builder.value(binary.right), interval);
        }
        String function =
                switch (binary.operator.getType()) {
                    case MullionLexer.PERCENT -> "mod";
                    case MullionLexer.AMPERSAND -> "bitand";
                    case MullionLexer.PIPE -> "bitor";
                    case MullionLexer.CARET -> "bitxor";
                    case MullionLexer.LT -> "bit_shift_left";
                    case MullionLexer.GT -> "bit_shift_right";
                    default -> Names.fold(binary.operator.getText());
                };
        return builder.call(
                function, binary, builder.value(binary.left), builder.value(binary.right));
    }

    private static SqlNode text(String text, ParserRuleContext at) {
        return Literals.node(text, Positions.of(at));
    }
}
