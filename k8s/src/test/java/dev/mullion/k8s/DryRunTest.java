package dev.mullion.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("programs")
@EnabledIfEnvironmentVariable(named = DryRunTest.CRDS, matches = ".+")
class DryRunTest {
    static final String CRDS = "FLINK_OPERATOR_CRDS";

    @TempDir Path scratch;

    @Test
    void anApiServerAcceptsEveryFolder() throws Exception {
        assertThat(dryRun(0).lines())
                .hasSize((int) Manifests.folders().count())
                .allMatch(line -> line.startsWith("accepted: "));
    }

    @Test
    void itRefusesBrokenManifests() throws Exception {
        String flink = "FlinkDeployment";
        String output =
                dryRun(
                        1,
                        broken(flink, "/spec/jobManagr", "{}"),
                        broken(flink, "/spec/flinkVersion", "v9_9"),
                        broken(flink, "/spec/podTemplate/spec/volumes/0/name", "other"),
                        broken(flink, "/spec/podTemplate/spec/securityContext/runAsUser", "0"),
                        broken("Deployment", "/spec/template/spec/hostNetwork", "true"));
        assertThat(output)
                .doesNotContain("accepted: ")
                .containsSubsequence(
                        "unknown field \"spec.jobManagr\"",
                        "Unsupported value: \"v9_9\"",
                        "Not found: \"warehouse\"",
                        "runAsUser=0",
                        "hostNetwork=true");
    }

    private String broken(String kind, String pointer, String value) throws IOException {
        JsonNode object = Manifests.only("session", kind);
        Manifests.set(object, pointer, Manifests.parse(value).get(0));
        Path folder = Files.createTempDirectory(scratch, "broken");
        Files.writeString(folder.resolve("object.json"), object.toString());
        Files.writeString(
                folder.resolve("kustomization.yaml"),
                "{namespace: mullion, resources: [object.json]}");
        return folder.toString();
    }

    private static String dryRun(int status, String... folders) throws Exception {
        List<String> command = new ArrayList<>(List.of("./dry-run", System.getenv(CRDS)));
        command.addAll(List.of(folders));
        return Programs.run(new ProcessBuilder(command), status);
    }
}
