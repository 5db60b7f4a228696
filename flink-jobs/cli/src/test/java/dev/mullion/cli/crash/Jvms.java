package dev.mullion.cli.crash;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Starts workers. Those without SQL start fast, from few jars and a class-data archive. */
final class Jvms {
    private static final String STORE_JARS =
            "(mullion-(store|columnar)|paimon-bundle|hadoop-client|RoaringBitmap|dec|slf4j)-.*";
    private static final String STORE_CLASSES =
            "dev/mullion/(columnar|store|cli/crash)/.*|simplelogger.properties";

    private final Path folder;
    private final FastClock clock;
    private final String wholePath = System.getProperty("java.class.path");
    private final String storePath;

    Jvms(Path folder, FastClock clock) throws IOException {
        this.folder = folder;
        this.clock = clock;
        storePath = packStore();
    }

    /** Where all workers write their warnings. */
    Path log() {
        return folder.resolve("workers.log");
    }

    WorkerProcess start(Path warehouse, boolean sql) throws IOException {
        return start(warehouse, sql, sql ? "-Xmx768m" : "-XX:SharedArchiveFile=" + archive());
    }

    /** Its classes go into the archive when it ends. */
    WorkerProcess startArchiving(Path warehouse) throws IOException {
        return start(warehouse, false, "-XX:ArchiveClassesAtExit=" + archive());
    }

    private Path archive() {
        return folder.resolve("workers.jsa");
    }

    private WorkerProcess start(Path warehouse, boolean sql, String option) throws IOException {
        return new WorkerProcess(
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-XX:-UsePerfData",
                                "-Xlog:disable",
                                "-Xmx256m",
                                option,
                                "-Djava.io.tmpdir=" + folder,
                                "--add-opens=java.base/java.util=ALL-UNNAMED",
                                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                "-cp",
                                sql ? wholePath : storePath,
                                Worker.class.getName(),
                                warehouse.toString(),
                                Long.toString(clock.originMillis()),
                                Boolean.toString(sql))
                        .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                        .start());
    }

    /** An archive takes classes only from jars. */
    private String packStore() throws IOException {
        Path packed = folder.resolve("workers.jar");
        List<String> jars = new ArrayList<>(List.of(packed.toString()));
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(packed))) {
            out.setLevel(0);
            for (String entry : wholePath.split(File.pathSeparator, -1)) {
                Path path = Path.of(entry);
                if (Files.isDirectory(path) && !entry.isEmpty()) {
                    pack(path, out);
                } else if (path.getFileName().toString().matches(STORE_JARS)) {
                    jars.add(entry);
                }
            }
        }
        return String.join(File.pathSeparator, jars);
    }

    private static void pack(Path classes, JarOutputStream out) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = classes.relativize(file).toString();
                if (name.matches(STORE_CLASSES)) {
                    out.putNextEntry(new JarEntry(name));
                    Files.copy(file, out);
                }
            }
        }
    }
}
