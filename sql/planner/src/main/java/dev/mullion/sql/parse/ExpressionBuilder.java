package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.SortItemContext;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds the Calcite tree of an expression. */
public abstract class ExpressionBuilder {
    public abstract SqlNode expression(ExpressionContext expression);

    public abstract SqlNode condition(ExpressionContext expression);

    public abstract SqlNode sortItem(SortItemContext item);

    public abstract SqlCall aggregateCall(FunctionCallContext call);

    public SqlParserPos position(ParserRuleContext node) {
        return Positions.of(node);
    }

    public UserError error(ParserRuleContext node, String message) {
        return Positions.error(node, message);
    }
}
