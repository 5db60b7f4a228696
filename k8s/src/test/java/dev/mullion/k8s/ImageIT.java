package dev.mullion.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays the Dockerfile in a folder, on the real tarball. Flink's jars are empty files. */
class ImageIT {
    private static final String FLINK = EnvironmentInformation.getVersion();
    private static final Path TARBALL = Path.of(System.getProperty("mullion.tarball"));
    private static final Map<String, String> LAST = new HashMap<>();

    @TempDir static Path root;

    @BeforeAll
    static void build() throws Exception {
        Path lib = Files.createDirectories(inImage("/opt/flink/lib"));
        for (String jar : List.of("runtime", "planner-loader")) {
            Files.createFile(lib.resolve("flink-table-" + jar + "-" + FLINK + ".jar"));
        }
        for (String line :
                Files.readString(Path.of("Dockerfile")).replace("\\\n", "").lines().toList()) {
            String[] words = line.split(" ", 2);
            switch (words[0]) {
                case "", "#" -> {}
                case "FROM", "USER", "ENV", "EXPOSE" -> LAST.put(words[0], words[1]);
                case "ADD" -> add(words[1].split(" "));
                case "RUN" -> run("sh", "-c", words[1].replace("/opt/", "\"$PWD\"/opt/"));
                default -> throw new AssertionError("This test cannot replay: " + line);
            }
        }
    }

    @Test
    void itStartsFromOurFlinkAndEndsAsItsUser() {
        assertThat(LAST)
                .containsEntry("FROM", "flink:" + FLINK + "-java17")
                .containsEntry("USER", "9999:9999");
    }

    @Test
    void ourPlannerHasReplacedFlinks() {
        assertThat(inImage("/opt/flink/lib"))
                .isDirectoryContaining("glob:**/mullion-flink-*.jar")
                .isDirectoryContaining("glob:**/mullion-kafka.jar")
                .isDirectoryNotContaining("glob:**/flink-table-planner*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "examples/clickstream"})
    void itHasTheJarTheClassAndTheScriptOfTheJob(String folder) throws IOException {
        JsonNode job = Manifests.only(folder, "FlinkDeployment").at("/spec/job");
        URI uri = URI.create(job.get("jarURI").asText());
        String entryClass = job.get("entryClass").asText();
        assertThat(uri).hasScheme("local");
        try (JarFile jar = new JarFile(inImage(uri.getPath()).toFile())) {
            assertThat(jar.getEntry(entryClass.replace('.', '/') + ".class")).isNotNull();
            assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo(entryClass);
        }
        List<String> arguments = Manifests.texts(job.get("args"));
        assertThat(inImage(arguments.get(arguments.indexOf("-f") + 1))).isNotEmptyFile();
    }

    @Test
    void theServersCommandStarts() throws Exception {
        JsonNode server = Pod.of(Manifests.only("session", "Deployment")).container();
        String program = inImage(server.at("/command/0").asText()).toString();
        assertThat(run(program, server.at("/args/0").asText(), "--help"))
                .startsWith("Usage: mullion server");
    }

    private static void add(String[] sourceAndFolder) throws Exception {
        assertThat(TARBALL.getParent()).isDirectoryContaining("glob:**/" + sourceAndFolder[0]);
        run("tar", "-xzf", TARBALL.toString(), "-C", inImage(sourceAndFolder[1]).toString());
    }

    private static String run(String... command) throws Exception {
        ProcessBuilder program = new ProcessBuilder(command).directory(root.toFile());
        for (String variable : LAST.getOrDefault("ENV", "").split(" ", -1)) {
            if (variable.startsWith("MULLION_")) {
                String[] nameAndValue = variable.split("=", 2);
                program.environment().put(nameAndValue[0], nameAndValue[1]);
            }
        }
        return Programs.run(program, 0);
    }

    private static Path inImage(String path) {
        return root.resolve(path.substring(1));
    }
}
