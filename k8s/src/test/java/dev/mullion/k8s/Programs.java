package dev.mullion.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

final class Programs {
    private Programs() {}

    /** Returns all that the program prints, and fails unless it ends with this status. */
    static String run(ProcessBuilder program, int status) throws IOException, InterruptedException {
        Process process = program.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", program.command(), output).isEqualTo(status);
        return output;
    }
}
