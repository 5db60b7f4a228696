package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.insert;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RivalProcessesTest {
    private static final int RIVALS = 3;
    private static final int ROUNDS = 40;

    @TempDir Path directory;

    /** One rival: it races the others to create the table, to load it and to add databases. */
    public static void main(String[] arguments) {
        Warehouse warehouse = Warehouse.open(arguments[0]);
        warehouse.createTable(T, table(SqlType.INT, SqlType.INT).build());
        for (int round = 0; round < ROUNDS; round++) {
            insert(warehouse, List.of(row(arguments[1], round)));
            warehouse.createDatabase(arguments[1] + "|" + round);
        }
    }

    @Test
    void noAcknowledgedChangeIsLost() throws Exception {
        List<Process> rivals = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        try {
            for (int rival = 0; rival < RIVALS; rival++) {
                rivals.add(start(rival));
                for (int round = 0; round < ROUNDS; round++) {
                    expected.add(rival + "|" + round);
                }
            }
            for (int rival = 0; rival < RIVALS; rival++) {
                assertThat(rivals.get(rival).waitFor()).as(Files.readString(log(rival))).isZero();
            }
        } finally {
            rivals.forEach(Process::destroyForcibly);
        }
        Warehouse warehouse = Warehouse.open(directory.resolve("warehouse").toString());

        assertThat(rows(warehouse)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(warehouse.table(T).snapshot().rowCount()).isEqualTo(expected.size());
        assertThat(warehouse.databases()).containsAll(expected);
    }

    private Process start(int rival) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        directory.resolve("warehouse").toString(),
                        Integer.toString(rival))
                .redirectErrorStream(true)
                .redirectOutput(log(rival).toFile())
                .start();
    }

    private Path log(int rival) {
        return directory.resolve(rival + ".log");
    }
}
