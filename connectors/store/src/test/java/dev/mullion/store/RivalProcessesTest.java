package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RivalProcessesTest {
    private static final int RIVALS = 3;
    private static final int ROUNDS = 40;

    @TempDir Path directory;

    /**
     * One rival: it races the others to create the table, to load, compact and clean it, and to add
     * databases.
     */
    public static void main(String[] arguments) {
        Warehouse warehouse = Warehouse.open(arguments[0]);
        warehouse.createTable(T, table(SqlType.INT, SqlType.INT).build());
        for (int round = 0; round < ROUNDS; round++) {
            TestWarehouse.insert(warehouse, List.of(row(arguments[1], round)));
            warehouse.createDatabase(arguments[1] + "|" + round);
        }
    }

    @Test
    void noAcknowledgedChangeIsLost() throws Exception {
        List<ChildJvm> rivals = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        try {
            for (int rival = 0; rival < RIVALS; rival++) {
                rivals.add(new ChildJvm(getClass(), directory.resolve("warehouse"), rival));
                for (int round = 0; round < ROUNDS; round++) {
                    expected.add(rival + "|" + round);
                }
            }
            rivals.forEach(ChildJvm::finish);
        } finally {
            rivals.forEach(ChildJvm::close);
        }
        Warehouse warehouse = Warehouse.open(directory.resolve("warehouse").toString());

        assertThat(rows(warehouse)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(warehouse.table(T).snapshot().rowCount()).isEqualTo(expected.size());
        assertThat(warehouse.databases()).containsAll(expected);
    }
}
