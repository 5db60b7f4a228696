package dev.mullion.sql.statement;

import org.apache.flink.table.operations.Operation;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;

/** Turns a parsed statement into the operation that runs it. */
public final class Statements {
    private Statements() {}

    public static Operation convert(StatementContext statement, PlanningContext context) {
        return context.query(((QueryStatementContext) statement).query());
    }
}
