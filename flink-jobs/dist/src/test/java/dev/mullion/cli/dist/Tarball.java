package dev.mullion.cli.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** The tarball, unpacked once for all tests into a folder outside the checkout. */
final class Tarball {
    static final String VERSION = System.getProperty("mullion.version");

    private static Tarball unpacked;

    private final Path folder;
    private final Map<Path, List<List<String>>> answers = new HashMap<>();

    private Tarball() throws IOException {
        folder = Files.createTempDirectory("mullion tarball");
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
        Path file = Path.of("target", "mullion-" + VERSION + ".tar.gz").toAbsolutePath();
        Program.start(folder, Map.of(), List.of("tar", "xzf", file.toString())).succeeded();
    }

    static synchronized Tarball get() throws IOException {
        if (unpacked == null) {
            unpacked = new Tarball();
        }
        return unpacked;
    }

    Path home() {
        return folder.resolve("mullion-" + VERSION);
    }

    Path bundle() {
        return home().resolve("flink/mullion-flink-" + VERSION + ".jar");
    }

    Path jobJar() {
        return home().resolve("flink/mullion-job.jar");
    }

    Path tour() {
        return home().resolve("examples/tour.sql");
    }

    Path cache() {
        return folder.resolve("cache");
    }

    /** Starts one of the scripts in bin. */
    Program start(Path directory, String script, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(home().resolve("bin/" + script).toString()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return Program.start(
                directory,
                Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "XDG_CACHE_HOME",
                        cache().toString(),
                        "MULLION_MEMORY",
                        "1500m",
                        "MULLION_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"),
                command);
    }

    /** What the command line answers to a script, on its embedded cluster. */
    synchronized List<List<String>> answers(Path script) throws IOException {
        if (!answers.containsKey(script)) {
            Path elsewhere = Files.createTempDirectory(folder, "elsewhere");
            List<List<String>> rows =
                    Tables.rows(start(elsewhere, "mullion", "sql", "-f", script).succeeded());
            assertThat(rows).isNotEmpty();
            answers.put(script, rows);
        }
        return answers.get(script);
    }
}
