package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.Tokens;
import dev.mullion.sql.statement.write.StatementSets;
import dev.mullion.sql.window.FlinkWindowCalls;
import dev.mullion.store.account.Login;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.planner.calcite.FlinkPlannerImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.operations.SqlNodeToOperationConversion;

/** Decides whether a statement that our grammar refused is one of Flink's own. */
final class FlinkStatements {
    /** What only Flink's queries have: table functions, temporal joins and row patterns. */
    private static final Pattern FLINK_QUERY =
            Pattern.compile(
                    " (TABLE \\(|\\( TABLE|=? ?> TABLE|FOR SYSTEM_TIME|MATCH_RECOGNIZE|JSON_(VALUE|QUERY|EXISTS|OBJECT|ARRAY|OBJECTAGG|ARRAYAGG) \\() ");

    private static final Pattern QUERY =
            Pattern.compile(
                    " (EXPLAIN |DESC |DESCRIBE )?(\\( )*+(SELECT|WITH|VALUES|INSERT) .*| CREATE (OR REPLACE )?VIEW .*");

    /** Statements that are surely meant for Flink, whose syntax errors Flink words better. */
    private static final Pattern FLINK_STATEMENT =
            Pattern.compile(" (CREATE .* WITH \\(|EXECUTE|COMPILE) .*");

    private FlinkStatements() {}

    /**
     * Hands the statement to Flink. A query goes there only if it uses a construct of Flink's: a
     * slip must not silently change what {@code 7 / 2} means.
     */
    static List<Operation> parse(String sql, PlannerBase planner, Parser flink, UserError notOurs) {
        Optional<Operation> set =
                StatementSets.parse(
                        sql,
                        new PlanningContext(planner, flink),
                        (insert, refusal) -> parse(insert, planner, flink, refusal).get(0));
        if (set.isPresent()) {
            return List.of(set.get());
        }
        String words = words(sql);
        boolean flinkQuery = FLINK_QUERY.matcher(words).find();
        if (QUERY.matcher(words).matches() && !flinkQuery) {
            throw notOurs;
        }
        try {
            Optional<Login> limited = Access.of(planner.catalogManager()).limited();
            if (limited.isPresent()) {
                // Only the syntax is looked at: to validate a statement can already load a jar.
                planner.createFlinkPlanner().parser().parseSqlList(sql);
                throw limited.get().onlyAdministrator("run Flink's own statements");
            }
            return words.contains(" OVER ")
                    ? List.of(withOurWindows(sql, planner))
                    : flink.parse(sql);
        } catch (SqlParserException notFlinksEither) {
            if (flinkQuery || FLINK_STATEMENT.matcher(words).matches()) {
                throw new UserError(
                        String.valueOf(notFlinksEither.getMessage()).lines().findFirst().orElse(""),
                        notFlinksEither);
            }
            throw notOurs;
        } catch (ValidationException invalid) {
            throw PlanningErrors.explain(invalid);
        } catch (IllegalArgumentException severalStatements) {
            throw notOurs;
        }
    }

    private static Operation withOurWindows(String sql, PlannerBase planner) {
        FlinkPlannerImpl flink = planner.createFlinkPlanner();
        SqlNodeList statements = flink.parser().parseSqlList(sql);
        org.apache.flink.util.Preconditions.checkArgument(statements.size() == 1);
        FlinkWindowCalls.adopt(statements.get(0));
        return SqlNodeToOperationConversion.convert(
                        flink, planner.catalogManager(), statements.get(0))
                .orElseThrow();
    }

    /** The statement in upper case, with a space around each token and no quoted text. */
    private static String words(String sql) {
        return Tokens.of(sql)
                .limit(Tokens.MAX_TOKENS)
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                .map(
                        token ->
                                token.getType() == MullionLexer.STRING
                                                || token.getType() == MullionLexer.QUOTED_IDENTIFIER
                                        ? "?"
                                        : token.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" ", " ", " "));
    }
}
