package dev.mullion.cli.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.DuckDbTwin;
import dev.mullion.cli.Session;
import dev.mullion.store.definition.TableModel;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever indexes a table has, a query gives the same with rewriting on, off, and in DuckDB. */
class RewritePropertyTest {
    private static final long SEED = Long.getLong("rewrite.seed", 1);
    private static final int TABLES = Integer.getInteger("rewrite.tables", 2);
    private static final int ROUNDS = 7;
    private static final int QUERIES_PER_ROUND = 5;

    @ParameterizedTest
    @EnumSource(TableModel.class)
    void answersDoNotDependOnIndexes(TableModel model, @TempDir Path warehouse)
            throws SQLException {
        int served = 0;
        try (Session session = Session.open(warehouse)) {
            for (int table = 0; table < TABLES; table++) {
                session.execute("CREATE DATABASE db" + table);
                session.execute("USE db" + table);
                try (DuckDbTwin oracle = new DuckDbTwin(warehouse)) {
                    served +=
                            new Trial(
                                            session,
                                            oracle,
                                            new Random(Objects.hash(SEED, table, model.name())),
                                            model)
                                    .run();
                }
            }
        }
        assertThat(served)
                .as("queries that read a rollup or view")
                .isGreaterThan(TABLES * ROUNDS * QUERIES_PER_ROUND / 10);
    }

    private static final class Trial {
        private final Session session;
        private final DuckDbTwin oracle;
        private final Random random;
        private final RandomTable table;
        private final List<String> history = new ArrayList<>();

        Trial(Session session, DuckDbTwin oracle, Random random, TableModel model) {
            this.session = session;
            this.oracle = oracle;
            this.random = random;
            table = new RandomTable(random, model);
        }

        /** Returns how many queries read an index other than the base. */
        int run() throws SQLException {
            for (String sql : RandomQueries.DIMENSION) {
                apply(new RandomTable.Change(sql, List.of(sql)));
            }
            apply(table.create());
            RandomQueries queries = new RandomQueries(table, random);
            int served = 0;
            for (int round = 0; round < ROUNDS; round++) {
                apply(table.changeIndexes());
                for (int change = 0; change < 3; change++) {
                    apply(
                            switch (random.nextInt(6)) {
                                case 0, 1 -> table.remove();
                                case 2 ->
                                        new RandomTable.Change("ADMIN COMPACT TABLE t", List.of());
                                default -> table.insert();
                            });
                }
                for (int query = 0; query < QUERIES_PER_ROUND; query++) {
                    served += check(queries.next()) ? 1 : 0;
                }
            }
            return served;
        }

        private void apply(RandomTable.Change change) throws SQLException {
            history.add(change.ours());
            execute(change.ours());
            for (String sql : change.twin()) {
                oracle.executeInDuckDb(sql);
            }
        }

        private boolean check(String query) throws SQLException {
            String plan = execute("EXPLAIN " + query).toString();
            compare(query, plan);
            rewrite(false);
            String plain = execute("EXPLAIN " + query).toString();
            assertThat(plain).doesNotContain("rollup: i", "preaggregation: on");
            compare(query, plain);
            rewrite(true);
            return plan.contains("rollup: i");
        }

        private void compare(String query, String plan) throws SQLException {
            try {
                oracle.assertSameRows(session, query, RandomQueries.forDuckDb(query));
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(
                        failure.getMessage() + "\n" + plan + "\n" + script(), failure);
            }
        }

        private void rewrite(boolean on) {
            session.execute("SET enable_materialized_view_rewrite = " + on);
            session.execute("SET 'mullion.rewrite.partial-rows' = '" + on + "'");
        }

        private List<List<Object>> execute(String sql) {
            try {
                return session.execute(sql).rows();
            } catch (RuntimeException failure) {
                throw new AssertionError(sql + "\n" + script(), failure);
            }
        }

        private String script() {
            return String.join(";\n", history);
        }
    }
}
