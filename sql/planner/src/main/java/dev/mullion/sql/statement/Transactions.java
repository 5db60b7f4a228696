package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.ChangeContext;
import dev.mullion.sql.grammar.MullionParser.SetTransactionContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.grammar.MullionParser.TransactionContext;
import dev.mullion.sql.grammar.MullionParser.TransactionModeContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.api.TableConfig;

/**
 * The statements about a client's {@link Transaction}. A script has none, so that it stops at
 * BEGIN.
 */
public final class Transactions {
    private static final Set<Integer> WRITING =
            Set.of(
                    MullionLexer.INSERT,
                    MullionLexer.REPLACE,
                    MullionLexer.LOAD,
                    MullionLexer.CREATE,
                    MullionLexer.ALTER,
                    MullionLexer.DROP,
                    MullionLexer.TRUNCATE,
                    MullionLexer.RENAME,
                    MullionLexer.PAUSE,
                    MullionLexer.RESUME,
                    MullionLexer.STOP);

    private Transactions() {}

    public static void checkWritable(StatementContext statement, TableConfig config) {
        boolean readOnly =
                config.get(ClientVariables.READ_ONLY)
                        || Client.current()
                                .filter(client -> client.transaction().isReadOnly())
                                .isPresent();
        if (readOnly
                && (statement instanceof ChangeContext
                        || WRITING.contains(statement.getStart().getType()))) {
            throw Positions.error(
                    statement,
                    "The transaction is READ ONLY. End it, or SET SESSION TRANSACTION READ WRITE.");
        }
    }

    static Command commit() {
        return Command.of(
                () -> Client.current().ifPresent(client -> client.transaction().commit()));
    }

    static Command beginOrRollBack(TransactionContext statement) {
        Transaction transaction = of(statement);
        if (statement.ROLLBACK() != null) {
            return Command.of(transaction::rollBack);
        }
        return () -> {
            transaction.begin();
            readOnly(statement.transactionMode()).ifPresent(transaction::setReadOnly);
            return new Answer.Done(
                    0, List.of("There are no transactions: each statement commits by itself."));
        };
    }

    static Command set(SetTransactionContext statement, TableConfig config) {
        Transaction transaction = of(statement);
        boolean nextOnly = statement.getChild(1) == statement.TRANSACTION();
        Optional<Boolean> readOnly = readOnly(statement.transactionMode());
        Optional<String> level =
                statement.transactionMode().stream()
                        .filter(mode -> mode.ISOLATION() != null)
                        .findFirst()
                        .map(Transactions::level);
        return () -> {
            if (nextOnly) {
                readOnly.ifPresent(transaction::setReadOnly);
            } else {
                readOnly.ifPresent(value -> config.set(ClientVariables.READ_ONLY, value));
                level.ifPresent(value -> config.set(ClientVariables.ISOLATION, value));
            }
            return level.filter(name -> !name.startsWith("READ-")).isEmpty()
                    ? Answer.OK
                    : new Answer.Done(
                            0,
                            List.of(
                                    "The level has no effect: each statement sees what was committed before it began."));
        };
    }

    private static String level(TransactionModeContext mode) {
        try {
            return ClientVariables.isolation(
                    mode.level.stream().map(Names::of).collect(Collectors.joining("-")));
        } catch (IllegalArgumentException unknown) {
            throw Positions.error(mode, "Unknown isolation level. " + unknown.getMessage());
        }
    }

    private static Optional<Boolean> readOnly(List<TransactionModeContext> modes) {
        return modes.stream()
                .filter(mode -> mode.READ() != null)
                .findFirst()
                .map(mode -> mode.ONLY() != null);
    }

    private static Transaction of(ParserRuleContext statement) {
        return Client.current()
                .orElseThrow(
                        () ->
                                Positions.error(
                                        statement,
                                        "Transactions are not supported: each statement commits by itself."))
                .transaction();
    }
}
