package dev.mullion.cli.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatementReaderTest {
    @Test
    void terminatorsInQuotesAndCommentsDoNotCount() throws IOException {
        String first = "SELECT ';', \"a\\\";\", 'it''s;', `x;\\` /* ; */ -- don't;\n# \";\n, 5--3";
        assertThat(split(first + ";SELECT 2"))
                .extracting(Statement::sql)
                .containsExactly(first, "SELECT 2");
    }

    @Test
    void statementsKnowWhereTheyStart() throws IOException {
        assertThat(split("\uFEFF-- one\r\n  a\\G /* x */ b\\g;;\n\nc -- end"))
                .containsExactly(
                        new Statement("a", 2, 3, true),
                        new Statement("b", 2, 15, false),
                        new Statement("c -- end", 4, 1, false));
    }

    @Test
    void commentsAloneAreNoStatement() throws IOException {
        assertThat(split("/*!40101 SET x = 1 */;\n-- bye")).isEmpty();
    }

    @Test
    void anOpenQuoteOrCommentIsLeftForTheParserToReport() throws IOException {
        assertThat(split("a; 'b; c")).extracting(Statement::sql).containsExactly("a", "'b; c");
        assertThat(split("a; /* b; c")).extracting(Statement::sql).containsExactly("a", "/* b; c");
    }

    @Test
    void aStatementSetIsOneStatement() throws IOException {
        String set =
                "EXECUTE STATEMENT SET BEGIN INSERT INTO a SELECT CASE WHEN b THEN 1 END; INSERT c; end";
        assertThat(split(set + "; d")).extracting(Statement::sql).containsExactly(set, "d");
    }

    private static List<Statement> split(String script) throws IOException {
        StatementReader reader = new StatementReader(new StringReader(script));
        List<Statement> statements = new ArrayList<>();
        for (Statement next = reader.next(); next != null; next = reader.next()) {
            statements.add(next);
        }
        return statements;
    }
}
