package dev.mullion.cli.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.SessionEnvironment;
import dev.mullion.sql.routine.RoutineRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TakeOverTest {
    @Test
    void aShellRunsJobsOnlyWithoutAServer(@TempDir Path folder) {
        List<String> announced = new CopyOnWriteArrayList<>();
        try (LocalLoads loads = new LocalLoads(folder)) {
            RoutineRunner shell =
                    RoutineRunner.standingIn(
                            loads.warehouse,
                            () -> new SessionEnvironment(Cluster.EMBEDDED),
                            job -> announced.add(job.name()));
            try (shell) {
                loads.prepare("passed", "(k INT)", "1");
                assertThat(loads.create("passed", "", "").warnings()).isEmpty();
                loads.awaitRows("passed", 1);
                loads.send("passed", "2");
                loads.awaitRows("passed", 2);
                assertThat(announced).isEmpty();

                loads.server.close();
                loads.send("passed", "3");
                loads.awaitRows("passed", 3);
                assertThat(announced).containsExactly("passed");
            }
            assertThat(loads.rows("SELECT k FROM passed ORDER BY k"))
                    .containsExactly("1", "2", "3");
            assertThat(loads.shown("passed", "State")).isEqualTo("NEED_SCHEDULE");
            loads.run("PAUSE ALL ROUTINE LOAD");
            assertThat(loads.run("RESUME ALL ROUTINE LOAD").warnings())
                    .singleElement()
                    .asString()
                    .startsWith("No server runs on this warehouse");
        }
    }
}
