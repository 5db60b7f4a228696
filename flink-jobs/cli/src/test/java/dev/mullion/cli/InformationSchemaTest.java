package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.parse.SqlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InformationSchemaTest {
    @TempDir Path directory;

    private static List<String> column(Session session, String sql) {
        return session.execute(sql).rows().stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    @Test
    void theKeywordsAreThoseThatTheGrammarReserves() {
        List<String> reserved =
                IntStream.rangeClosed(1, MullionLexer.VOCABULARY.getMaxTokenType())
                        .mapToObj(
                                type ->
                                        String.valueOf(
                                                MullionLexer.VOCABULARY.getLiteralName(type)))
                        .filter(literal -> literal.matches("'\\w+'"))
                        .map(literal -> literal.replace("'", ""))
                        .filter(
                                word ->
                                        catchThrowable(
                                                        () ->
                                                                SqlText.parse(
                                                                        word,
                                                                        MullionParser::identifier))
                                                != null)
                        .toList();
        try (Session session = Session.open(directory)) {
            assertThat(column(session, "SELECT word FROM information_schema.keywords"))
                    .containsExactlyInAnyOrderElementsOf(reserved);
        }
    }

    @Test
    void flinksDialectReadsItToo() {
        try (Session session = Session.open(directory)) {
            session.execute("CREATE TABLE t (a INT)");
            session.execute("SET 'mullion.dialect' = 'flink'");
            assertThat(
                            column(
                                    session,
                                    "SELECT COLUMN_NAME FROM information_schema.`COLUMNS` WHERE TABLE_NAME = 't'"))
                    .containsExactly("a");
        }
    }

    @Test
    void aQuestionAboutOneTableOpensNoOther() throws IOException {
        try (Session session = Session.open(directory)) {
            session.execute("CREATE TABLE damaged (a INT)");
        }
        try (Stream<Path> snapshots =
                Files.find(directory, 4, (file, attributes) -> file.endsWith("snapshot-1"))) {
            Files.writeString(snapshots.findFirst().orElseThrow(), "?");
        }
        try (Session session = Session.open(directory)) {
            session.execute("CREATE TABLE t (b INT)");
            assertThat(
                            column(
                                    session,
                                    "SELECT column_name FROM information_schema.columns WHERE table_schema = database() AND table_name = 't'"))
                    .containsExactly("b");
            assertThat(column(session, "SHOW TABLE STATUS LIKE 't'")).containsExactly("t");
            assertThat(catchThrowable(() -> session.execute("TABLE information_schema.columns")))
                    .hasMessageContaining("damaged");
        }
    }

    @Test
    void tablesMayGoWhileTheyAreListed() {
        try (Session reader = Session.open(directory);
                Session dropper = Session.open(directory)) {
            reader.execute("CREATE TABLE stays (a INT)");
            CompletableFuture<?> churn =
                    CompletableFuture.runAsync(
                            () -> {
                                for (int round = 0; round < 20; round++) {
                                    dropper.execute("CREATE TABLE goes (a INT)");
                                    dropper.execute("DROP TABLE goes FORCE");
                                }
                            });
            do {
                assertThat(column(reader, "SHOW TABLE STATUS")).endsWith("stays");
            } while (!churn.isDone());
            churn.join();
        }
    }
}
