package dev.mullion.cli.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Application mode, with the arguments of the Kubernetes manifest. */
class ApplicationIT {
    private static final Path MANIFEST = Path.of("../../k8s/script/flink.yaml");

    @TempDir Path folder;
    private Tarball tarball;
    private FlinkHome flink;

    @BeforeEach
    void layOut() throws IOException {
        tarball = Tarball.get();
        flink = new FlinkHome(folder.resolve("flink"));
    }

    @AfterEach
    void stop() {
        flink.close();
    }

    @Test
    void theManifestsTourAnswersAsTheCommandLineDoes() throws IOException {
        flink.change("install").succeeded();
        flink.add(tarball.jobJar(), "usrlib");

        FlinkCluster cluster = FlinkCluster.application(flink, manifestArguments());

        assertThat(Tables.rows(cluster.jobManager().succeeded()))
                .containsExactlyElementsOf(tarball.answers(tarball.tour()));
    }

    @Test
    void aRestartOnAnUntouchedFlinkLoadsNoRowTwice() throws IOException {
        flink.add(tarball.bundle(), "usrlib");
        Path gate = Files.createDirectory(folder.resolve("it's a gate"));
        Path script =
                Files.writeString(
                        folder.resolve("script.sql"),
                        Gate.declaration(folder)
                                + """
                CREATE TABLE t (n BIGINT);
                INSERT INTO t VALUES (${rows});
                INSERT INTO t SELECT number FROM numbers('number' = '10');
                INSERT INTO t SELECT gate(number, '${gate}') FROM numbers('number' = '${rows}');
                SELECT count(*) AS c, sum(n) AS s FROM t;
                """);
        List<?> arguments =
                List.of(
                        "--job-classname=dev.mullion.cli.job.ScriptJob",
                        "--warehouse=" + folder.resolve("warehouse"),
                        "--file=" + script,
                        "--param=rows=200000",
                        "--param=gate=" + gate,
                        "--run-id=night");
        try (FlinkCluster doomed = FlinkCluster.application(flink, arguments)) {
            doomed.jobManager().await(() -> Gate.waiting(gate));
        }
        Gate.open(gate);

        Program second = FlinkCluster.application(flink, arguments).jobManager();

        long sum = 200_000 + 45 + 200_000L * 199_999 / 2;
        assertThat(Tables.rows(second.succeeded()))
                .containsExactly(List.of("c", "s"), List.of("200011", String.valueOf(sum)));
        assertThat(second.err()).contains("has done 4 of the 6 statements");
    }

    /** What the operator would start, with our paths, and with no API server to elect a leader. */
    private List<String> manifestArguments() throws IOException {
        String text =
                Files.readString(MANIFEST)
                        .replace("/var/lib/", folder + "/")
                        .replace("/opt/mullion", tarball.home().toString());
        Map<?, ?> spec =
                part(new Load(LoadSettings.builder().build()).loadFromString(text), "spec");
        Map<?, ?> job = part(spec, "job");
        Map<Object, Object> settings = new HashMap<>(part(spec, "flinkConfiguration"));
        settings.remove("high-availability.type");
        settings.put("pipeline.name", "mullion-script");
        settings.put("$internal.pipeline.job-id", new JobID());
        settings.put("parallelism.default", job.get("parallelism"));

        List<String> arguments = new ArrayList<>();
        settings.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
        arguments.add("--job-classname=" + job.get("entryClass"));
        ((List<?>) job.get("args")).forEach(argument -> arguments.add(argument.toString()));
        return arguments;
    }

    private static Map<?, ?> part(Object yaml, String key) {
        return (Map<?, ?>) ((Map<?, ?>) yaml).get(key);
    }
}
