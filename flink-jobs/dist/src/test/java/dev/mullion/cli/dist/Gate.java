package dev.mullion.cli.dist;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * The SQL function {@code gate(n, folder)} returns n. Its task stops at the 50,000th row until the
 * folder is opened, so a test can act while a job is certain to be half done.
 */
public final class Gate extends ScalarFunction {
    private static final int ROWS_BEFORE = 50_000;

    private int rows;

    /** The statement that declares the function, from a jar that this writes into the folder. */
    static String declaration(Path folder) throws IOException {
        Path jar = Files.createTempFile(folder, "gate", ".jar");
        String entry = Gate.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream code = Gate.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            code.transferTo(out);
        }
        return "CREATE TEMPORARY SYSTEM FUNCTION gate AS '%s' USING JAR '%s';%n"
                .formatted(Gate.class.getName(), jar);
    }

    /** The id of a process in which a task waits. */
    static Optional<Long> waiting(Path folder) {
        return Arrays.stream(folder.toFile().list()).findFirst().map(Long::valueOf);
    }

    static void open(Path folder) throws IOException {
        Files.createFile(folder.resolve("open"));
    }

    public Long eval(Long value, String folder) throws IOException, InterruptedException {
        if (++rows == ROWS_BEFORE) {
            Files.writeString(Path.of(folder, String.valueOf(ProcessHandle.current().pid())), "");
            while (!new File(folder, "open").exists()) {
                Thread.sleep(20);
            }
        }
        return value;
    }
}
