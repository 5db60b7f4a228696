package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher, with scripts that report their calls in place of Maven and Java. */
class LauncherTest {
    @TempDir Path root;
    private Path source;

    @BeforeEach
    void layOutAProject() throws IOException {
        Files.copy(
                Path.of("../../mullion"),
                root.resolve("mullion"),
                StandardCopyOption.COPY_ATTRIBUTES);
        for (String folder :
                List.of(
                        "columnar",
                        "udf",
                        "connectors",
                        "sql/src/main/java",
                        "flink-jobs/cli/target",
                        "bin")) {
            Files.createDirectories(root.resolve(folder));
        }
        Path shared = Path.of("flink-jobs/dist/src/main/bin/launcher.sh");
        Files.createDirectories(root.resolve(shared).getParent());
        Files.copy(Path.of("../..").resolve(shared), root.resolve(shared));
        Files.createFile(root.resolve("pom.xml"));
        Files.createFile(root.resolve("flink-jobs/cli/target/mullion-cli-1.jar"));
        Files.writeString(root.resolve("flink-jobs/cli/target/classpath"), "/library.jar");
        source = Files.createFile(root.resolve("sql/src/main/java/A.java"));
        script("mvn", "sleep 0.3; echo build >> '" + root.resolve("builds") + "'");
        script("java", "echo \"$@\"");
    }

    @Test
    void buildsOnceAndAgainOnlyAfterAChange() throws Exception {
        List<Process> together = List.of(start("2g"), start("2g"));
        for (Process process : together) {
            assertThat(output(process))
                    .contains("/library.jar:", "dev.mullion.cli.Main sql -e a b");
        }
        output(start("2g"));
        assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(1);

        Files.delete(source);
        assertThat(output(start("2g"))).contains("Building Mullion");
        assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(2);
    }

    @Test
    void theHeapFollowsFromTheCap() throws Exception {
        assertThat(output(start("2g"))).contains("-Xmx728m");
        assertThat(output(start("lots"))).contains("Give a size such as 2g").doesNotContain("-Xmx");
        assertThat(output(start("100m"))).contains("at least 900m").doesNotContain("-Xmx");
    }

    @Test
    void aFailedBuildIsShownAndRunsNothing() throws Exception {
        script("mvn", "echo 'no such symbol'; exit 1");
        Process process = start("2g");
        assertThat(output(process))
                .contains("no such symbol", "the build failed")
                .doesNotContain("-Xmx");
        assertThat(process.exitValue()).isEqualTo(1);
    }

    private void script(String name, String body) throws IOException {
        Path file =
                Files.writeString(root.resolve("bin").resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private Process start(String memory) throws IOException {
        ProcessBuilder launcher =
                new ProcessBuilder(root.resolve("mullion").toString(), "sql", "-e", "a b")
                        .redirectErrorStream(true);
        Map<String, String> environment = launcher.environment();
        environment.put("PATH", root.resolve("bin") + ":" + environment.get("PATH"));
        environment.put("JAVA_HOME", root.toString());
        environment.put("MULLION_MEMORY", memory);
        return launcher.start();
    }

    private static String output(Process process) throws IOException, InterruptedException {
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return text;
    }
}
