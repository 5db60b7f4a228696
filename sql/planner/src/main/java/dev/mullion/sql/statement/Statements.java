package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.planner.PlanningContext;
import org.apache.flink.table.operations.Operation;

/** Turns a parsed statement into the operation that runs it. */
public final class Statements {
    private Statements() {}

    public static Operation convert(StatementContext statement, PlanningContext context) {
        return context.query(((QueryStatementContext) statement).query());
    }
}
