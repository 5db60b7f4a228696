package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.KillContext;
import dev.mullion.sql.grammar.MullionParser.LoadDataContext;
import dev.mullion.sql.grammar.MullionParser.SetTransactionContext;
import dev.mullion.sql.grammar.MullionParser.ShowProcessesContext;
import dev.mullion.sql.grammar.MullionParser.ShowStatusContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.file.LoadData;
import dev.mullion.sql.statement.report.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.types.logical.BigIntType;
import org.jspecify.annotations.Nullable;

/** The statements that concern a {@link Client}. */
final class ClientStatements extends MullionParserBaseVisitor<Command> {
    private static final int SHORT_STATEMENT = 100;
    private static final List<ResultColumn> PROCESS_COLUMNS =
            List.of(
                    new ResultColumn("Id", new BigIntType(false)),
                    ResultColumn.text("User"),
                    ResultColumn.text("Host"),
                    ResultColumn.text("db"),
                    ResultColumn.text("Command"),
                    new ResultColumn("Time", new BigIntType(false)),
                    ResultColumn.text("State"),
                    ResultColumn.text("Info"));

    private final PlanningContext context;

    ClientStatements(PlanningContext context) {
        this.context = context;
    }

    @Override
    public Command visitKill(KillContext statement) {
        Client client = client(statement);
        String id = String.valueOf(LoneExpressions.value(statement.expression(), context));
        if (!id.matches("\\d{1,18}")) {
            throw Positions.error(
                    statement.expression(), "Give an Id of SHOW PROCESSLIST, not '" + id + "'.");
        }
        return Command.of(() -> client.kill(Long.parseLong(id), statement.QUERY() != null));
    }

    @Override
    public Command visitShowProcesses(ShowProcessesContext statement) {
        int length = statement.FULL() == null ? SHORT_STATEMENT : Integer.MAX_VALUE;
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (Client.Activity one : client(statement).activities()) {
            rows.add(
                    new Object[] {
                        one.id(),
                        one.user(),
                        one.host(),
                        one.database(),
                        one.statement() == null ? "Sleep" : "Query",
                        one.seconds(),
                        one.state(),
                        StringUtils.left(one.statement(), length)
                    });
        }
        return () -> new Answer.Rows(PROCESS_COLUMNS, rows);
    }

    @Override
    public Command visitShowStatus(ShowStatusContext statement) {
        Listing listing = new Listing(context, "Variable_name", "Value");
        new TreeMap<>(client(statement).status())
                .forEach((name, value) -> listing.add(name, value.toString()));
        return listing.show(statement.showFilter());
    }

    @Override
    public Command visitSetTransaction(SetTransactionContext statement) {
        return Transactions.set(statement, context.config());
    }

    @Override
    public Command visitLoadData(LoadDataContext statement) {
        return new LoadData(statement, context);
    }

    private static Client client(ParserRuleContext statement) {
        return Client.current()
                .orElseThrow(
                        () ->
                                Positions.error(
                                        statement,
                                        "This statement needs a connection to `mullion server`."));
    }
}
