package dev.mullion.sql.statement;

import dev.mullion.sql.explain.Explain;
import dev.mullion.sql.grammar.MullionParser.ExplainContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.RuleNode;
import org.apache.flink.table.operations.Operation;

/** Turns a parsed statement into the operation that runs it. */
public final class Statements extends MullionParserBaseVisitor<Operation> {
    private final PlanningContext context;

    private Statements(PlanningContext context) {
        this.context = context;
    }

    public static Operation convert(StatementContext statement, PlanningContext context) {
        return statement.accept(new Statements(context));
    }

    @Override
    public Operation visitQueryStatement(QueryStatementContext statement) {
        return context.query(statement.query());
    }

    @Override
    public Operation visitSet(SetContext statement) {
        return SetStatement.of(statement, context);
    }

    @Override
    public Command visitExplain(ExplainContext statement) {
        Explain explain = new Explain(context.planner(), context.query(statement.query()), null);
        return () ->
                new Answer.Rows(
                        List.of(Explain.COLUMN),
                        (statement.ANALYZE() == null ? explain.estimated() : explain.analyzed())
                                .stream().map(line -> new Object[] {line}).toList());
    }

    @Override
    public Operation visitChildren(RuleNode node) {
        return context.flinkParser().parse(SqlText.of((ParserRuleContext) node)).get(0);
    }
}
