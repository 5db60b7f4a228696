package dev.mullion.cli.calc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.columnar.UserError;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random expressions give the same a column at a time as they do row by row, or fail alike. */
class FormulaPropertyTest {
    private static final long SEED = Long.getLong("formulas.seed", 1);
    private static final int QUERIES = Integer.getInteger("formulas.queries", 10);
    private static final List<List<Object>> OVERFLOW = List.of(List.of("overflow"));

    @ParameterizedTest(name = "huge values {0}")
    @ValueSource(booleans = {false, true})
    void agreesWithGeneratedCode(boolean huge, @TempDir Path warehouse) {
        RandomFormulas random = new RandomFormulas(huge ? -SEED : SEED);
        int answered = 0;
        try (Session session = Session.open(warehouse)) {
            session.execute("CREATE TABLE t " + RandomFormulas.COLUMNS);
            session.execute("INSERT INTO t VALUES " + random.values(400, huge));
            for (int i = 0; i < QUERIES; i++) {
                String query =
                        "SELECT id, %s FROM t WHERE id %% 2 = 0 OR %s ORDER BY id"
                                .formatted(
                                        Stream.generate(random::any)
                                                .limit(huge ? 2 : 6)
                                                .collect(Collectors.joining(", ")),
                                        random.condition());
                List<List<Object>> byRows = answer(session, query, false);
                List<List<Object>> byColumns = answer(session, query, true);

                assertThat(byColumns.size()).as(query).isEqualTo(byRows.size());
                for (int row = 0; row < byRows.size(); row++) {
                    assertThat(byColumns.get(row)).as(query).isEqualTo(byRows.get(row));
                }
                answered += byRows.equals(OVERFLOW) ? 0 : 1;
            }
        }
        assertThat(answered).isGreaterThan(QUERIES / 3);
    }

    private static List<List<Object>> answer(Session session, String query, boolean formulas) {
        session.execute("SET 'mullion.block.formulas' = '" + formulas + "'");
        try {
            return session.execute(query).rows();
        } catch (UserError failure) {
            assertThat(failure).as(query).hasMessageContaining("overflow");
            return OVERFLOW;
        }
    }
}
