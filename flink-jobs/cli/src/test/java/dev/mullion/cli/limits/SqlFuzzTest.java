package dev.mullion.cli.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.parse.Tokens;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Any SQL ends in a result or a user error. {@code -Dfuzz.seed} and {@code -Dfuzz.scale} vary it.
 */
class SqlFuzzTest {
    private static final int SCALE = Integer.getInteger("fuzz.scale", 1);

    /** These would reach beyond the warehouse. */
    private static final Pattern OUTSIDE = Pattern.compile("(?i)\\b(LOAD|OUTFILE|JAR|CATALOG)\\b");

    private static final List<String> STATEMENTS =
            """
            CREATE TABLE w (k INT NOT NULL DEFAULT '1', d DATE, v BIGINT SUM) AGGREGATE KEY (k, d) PARTITION BY RANGE (d) (FROM ('2020-01-01') TO ('2020-01-03') INTERVAL 1 DAY) DISTRIBUTED BY HASH (k) BUCKETS 2 ROLLUP (r (k, v)) PROPERTIES ('replication_num' = '1')
            CREATE TABLE w (k INT, s CHAR(2) COMMENT 'c', x DECIMAL(5, 2)) UNIQUE KEY (k) PARTITION BY LIST (k) (PARTITION p VALUES IN (1, 2))
            INSERT INTO t (k, s, d, b) VALUES (1, 'a', '2020-01-01', to_bitmap(1)), (2 + 1, DEFAULT, now(), NULL)
            ALTER TABLE t ADD COLUMN w DECIMAL(3, 1) DEFAULT '1' AFTER k, DROP COLUMN w
            CREATE OR REPLACE VIEW v (a) AS SELECT k + 1 FROM t
            SHOW COLUMNS FROM t WHERE Field > 'a' ORDER BY 1 LIMIT 2
            EXPLAIN SELECT k, sum(x) OVER (PARTITION BY s ORDER BY d RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW) r FROM t QUALIFY r > 1 ORDER BY 1 LIMIT 1, 2
            EXPLAIN SELECT s, count(DISTINCT k), group_concat(s ORDER BY d) FROM t GROUP BY ROLLUP (s, d) HAVING max(f) > 1
            EXPLAIN WITH w AS (SELECT k FROM t) SELECT * FROM t LEFT JOIN w USING (k) WHERE (k, s) IN ((1, 'a')) AND x > ALL (SELECT k FROM w WHERE w.k = t.k)
            EXPLAIN SELECT e FROM t LATERAL VIEW explode([1, 2]) w AS e UNION SELECT CAST(s AS INT) FROM t
            EXPLAIN DELETE FROM t WHERE k BETWEEN 1 AND 2 ORDER BY s LIMIT 1
            SELECT CASE 1 WHEN 2 THEN 'a' ELSE 1.5 END, DATE '2020-01-01' + INTERVAL 1 MONTH, substr('abc', 2, 1), '[1]' -> '$[0]', 7 DIV 2 << 1"""
                    .lines()
                    .toList();

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));
    private final GrammarWalk grammar = new GrammarWalk(random);
    private Session session;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        session = Session.open(warehouse);
        session.execute(GrammarWalk.TABLE);
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void statementsOfTheGrammar() {
        fuzz(600, () -> grammar.write(MullionParser.RULE_statement, 30), session::describe);
    }

    @Test
    void queriesOfTheGrammar() {
        fuzz(
                300,
                () ->
                        "EXPLAIN "
                                + grammar.write(MullionParser.RULE_select, 12)
                                        .replaceFirst(" FROM DUAL", " FROM t"),
                session::execute);
    }

    @Test
    void expressionsOfTheGrammar() {
        List<Integer> rules =
                List.of(
                        MullionParser.RULE_expression,
                        MullionParser.RULE_value,
                        MullionParser.RULE_functionCall);
        fuzz(
                600,
                () ->
                        "EXPLAIN SELECT "
                                + grammar.write(rules.get(random.nextInt(rules.size())), 8)
                                + " FROM t",
                session::execute);
    }

    @Test
    void mutatedStatements() {
        fuzz(
                600,
                this::mutated,
                sql -> {
                    session.execute(sql);
                    session.execute("DROP TABLE IF EXISTS w FORCE");
                    session.execute(GrammarWalk.TABLE);
                });
    }

    private String mutated() {
        List<Token> tokens = Tokens.of(STATEMENTS.get(random.nextInt(STATEMENTS.size()))).toList();
        List<String> words = new ArrayList<>(tokens.stream().map(Token::getText).toList());
        int at = random.nextInt(words.size());
        switch (random.nextInt(6)) {
            case 0 -> words.remove(at);
            case 1 -> words.add(at, grammar.token());
            case 2 -> words.set(at, words.get(random.nextInt(words.size())));
            default -> {
                while (at > 0 && !words.get(at).matches("[a-z\\d'].*")) {
                    at--;
                }
                words.set(at, grammar.write(MullionParser.RULE_value, random.nextInt(2)));
            }
        }
        return String.join(" ", words);
    }

    private static void fuzz(int cases, Supplier<String> statements, Consumer<String> run) {
        Map<String, String> faults = new TreeMap<>();
        int accepted = 0;
        for (int done = 0; done < cases * SCALE; done++) {
            String sql = statements.get();
            try {
                if (!OUTSIDE.matcher(sql).find()) {
                    run.accept(sql);
                    accepted++;
                }
            } catch (UserError error) {
                Throwable root = ExceptionUtils.getRootCause(error.getSuppressed()[0]);
                if (!isUsers(error.getSuppressed()[0], root)) {
                    faults.merge(
                            place(root),
                            sql + "\n  " + StringUtils.abbreviate(root.toString(), 200),
                            (a, b) -> a.length() < b.length() ? a : b);
                }
            }
        }
        assertThat(String.join("\n", faults.entrySet().stream().map(Object::toString).toList()))
                .isEmpty();
        assertThat(accepted).isGreaterThan(cases * SCALE / 50);
    }

    /** A fault of ours or of Calcite's can also be dressed as a mistake. */
    private static boolean isUsers(Throwable failure, Throwable root) {
        return (UserError.within(failure).isPresent()
                        || failure instanceof ValidationException
                        || failure instanceof SqlParserException)
                && !(root instanceof Error
                        || root instanceof NullPointerException
                        || root instanceof ClassCastException
                        || root instanceof IndexOutOfBoundsException);
    }

    private static String place(Throwable root) {
        return List.of(root.getStackTrace()).stream()
                .map(Object::toString)
                .filter(frame -> frame.matches("(dev|org.apache.(calcite|flink.table)).*"))
                .limit(2)
                .toList()
                .toString();
    }
}
