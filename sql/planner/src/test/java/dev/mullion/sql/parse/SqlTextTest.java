package dev.mullion.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.SelectContext;
import dev.mullion.sql.grammar.MullionParser.SelectExpressionContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.grammar.MullionParser.SetOperationContext;
import dev.mullion.sql.grammar.MullionParser.ValuesTermContext;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    /** The words that MySQL 8 reserves and that our grammar needs to. */
    private static final Set<String> RESERVED =
            Set.of(
                    """
            ALL AND AS ASC BETWEEN BOTH BY CASE CREATE CROSS DEFAULT DESC DISTINCT DIV DUAL ELSE \
            EXCEPT EXISTS FALSE FOR FROM GROUP HAVING IN INNER INSERT INTERSECT INTERVAL INTO IS JOIN \
            LATERAL LEADING LEFT LIKE LIMIT MOD NATURAL NOT NULL ON OR ORDER OUTER OVER REGEXP RIGHT \
            RLIKE SELECT TABLE THEN TRAILING TRUE UNION USING VALUES WHEN WHERE WITH XOR"""
                            .split(" "));

    @Test
    void everyOtherKeywordIsAName() {
        assertThat(Names.KEYWORDS.keySet())
                .containsAll(RESERVED)
                // As in MySQL, `BINARY x` is the operator, and not a column with an alias.
                .filteredOn(word -> !RESERVED.contains(word) && !word.equals("BINARY"))
                .allSatisfy(
                        word -> {
                            SelectContext select =
                                    select(
                                            "SELECT w, w w, w + 1 AS w, w.w, sum(w) OVER (PARTITION BY w ORDER BY w) FROM w w JOIN w.w AS w ON w = w WHERE w GROUP BY w HAVING w ORDER BY w"
                                                    .replace("w", word));
                            assertThat(select.selectItem()).hasSize(5);
                            assertThat(
                                            ((SelectExpressionContext) select.selectItem(1))
                                                    .alias()
                                                    .getText())
                                    .isEqualTo(word);
                        });
    }

    @Test
    void wordsThatCouldBeAliasesAreKeywordsWhereTheyCanBe() {
        assertThat(
                        select("SELECT 1 FROM a FULL JOIN b ON true")
                                .relation(0)
                                .join(0)
                                .joinType()
                                .FULL())
                .isNotNull();
        assertThat(select("SELECT 1 FROM a QUALIFY (x) = 1").qualify).isNotNull();
        assertThat(query("SELECT 1 MINUS SELECT 2").queryTerm())
                .isInstanceOf(SetOperationContext.class);
    }

    @Test
    void parsesLongLists() {
        String rows =
                IntStream.range(0, 100_000)
                        .mapToObj(i -> "(" + i + ", 'x', -1.5, NULL)")
                        .collect(Collectors.joining(","));

        assertThat(((ValuesTermContext) query("VALUES " + rows).queryTerm()).valuesRow())
                .hasSize(100_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "NOT ", "- ", "CASE WHEN ", "[", "f("})
    void refusesDeepNesting(String opener) {
        assertThatThrownBy(() -> SqlText.parse("SELECT " + opener.repeat(100_000) + "1"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("more than 200 levels");
    }

    private static QueryContext query(String sql) {
        return ((QueryStatementContext) SqlText.parse(sql)).query();
    }

    private static SelectContext select(String sql) {
        return ((SelectTermContext) query(sql).queryTerm()).select();
    }
}
