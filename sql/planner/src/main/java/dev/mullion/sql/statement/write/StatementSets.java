package dev.mullion.sql.statement.write;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.SnapshotPins;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionParser.InsertStatementContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Tokens;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.StatementSetOperation;

/** Flink's EXECUTE STATEMENT SET, in which each INSERT means what it would mean alone. */
public final class StatementSets {
    private static final String START = "EXECUTE STATEMENT SET BEGIN";
    private static final int START_WORDS = 4;

    private StatementSets() {}

    /**
     * Empty for any other statement.
     *
     * @param flink takes an INSERT that our grammar has refused, and the refusal
     */
    public static Optional<Operation> parse(
            String sql, PlanningContext context, BiFunction<String, UserError, Operation> flink) {
        String start =
                Tokens.of(sql)
                        .filter(StatementSets::isWord)
                        .limit(START_WORDS)
                        .map(Token::getText)
                        .collect(Collectors.joining(" "));
        if (!start.equalsIgnoreCase(START)) {
            return Optional.empty();
        }
        Access.of(context.catalogs()).requireAdministrator("run Flink's own statements");
        List<ModifyOperation> writes = new ArrayList<>();
        SnapshotPins pins = SnapshotPins.open();
        try (pins) {
            inserts(sql).forEach(insert -> writes.add(write(insert, context, flink)));
        }
        return Optional.of(new StatementSetOperation(writes));
    }

    private static List<String> inserts(String sql) {
        List<Token> words = Tokens.of(sql).filter(StatementSets::isWord).toList();
        List<String> parts = new ArrayList<>();
        int first = START_WORDS;
        for (int at = first; at <= words.size(); at++) {
            if (at == words.size() || words.get(at).getText().equals(";")) {
                if (at > first) {
                    parts.add(inPlace(words.get(first), words.get(at - 1)));
                }
                first = at + 1;
            }
        }
        if (parts.size() < 2 || !parts.get(parts.size() - 1).strip().equalsIgnoreCase("END")) {
            throw Positions.error(
                    words.get(words.size() - 1),
                    "A statement set has one or more INSERTs, each with a semicolon, and then END.");
        }
        return parts.subList(0, parts.size() - 1);
    }

    private static ModifyOperation write(
            String sql, PlanningContext context, BiFunction<String, UserError, Operation> flink) {
        StatementContext statement;
        try {
            statement = SqlText.parse(sql);
        } catch (UserError notOurs) {
            if (flink.apply(sql, notOurs) instanceof ModifyOperation write) {
                return write;
            }
            throw notOurs;
        }
        if (!(statement instanceof InsertStatementContext insert)) {
            throw Positions.error(statement, "A statement set holds only INSERTs.");
        }
        Transactions.checkWritable(statement, context.config());
        return new Insert(insert.insert(), context).write();
    }

    /** The text between two tokens at its line and column, which messages name. */
    private static String inPlace(Token first, Token last) {
        return "\n".repeat(first.getLine() - 1)
                + " ".repeat(first.getCharPositionInLine())
                + first.getInputStream()
                        .getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    }

    private static boolean isWord(Token token) {
        return token.getChannel() == Token.DEFAULT_CHANNEL;
    }
}
