package dev.mullion.cli.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The harness's end of a {@link Worker}. */
final class WorkerProcess implements AutoCloseable {
    private static final String ENDED = "ended";
    private static final Duration DEADLINE = Duration.ofMinutes(3);

    private final Process process;
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private int commands;

    WorkerProcess(Process process) {
        this.process = process;
        Thread reader =
                new Thread(
                        () -> {
                            try {
                                process.inputReader().lines().forEach(lines::add);
                            } finally {
                                lines.add(ENDED);
                            }
                        });
        reader.setDaemon(true);
        reader.start();
    }

    /** How many it has been sent. */
    int commands() {
        return commands;
    }

    void send(Command command, FaultyFiles.Plan plan) throws IOException {
        commands++;
        process.outputWriter().append(command + "\n" + plan + "\n").flush();
    }

    Optional<String> poll(Duration wait) throws InterruptedException {
        String line = lines.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        assertThat(line).as("a worker that nobody killed").isNotEqualTo(ENDED);
        return Optional.ofNullable(line);
    }

    String await() throws InterruptedException {
        return poll(DEADLINE).orElseThrow(() -> new AssertionError("A worker hangs"));
    }

    /** Sends SIGKILL. Returns its answer, if it got that out first. */
    Optional<String> kill() throws InterruptedException {
        close();
        String answer = null;
        for (String line = lines.take(); !line.equals(ENDED); line = lines.take()) {
            answer = line.equals(FaultyFiles.STALLED) ? answer : line;
        }
        return Optional.ofNullable(answer);
    }

    void finish() throws IOException, InterruptedException {
        process.outputWriter().close();
        assertThat(process.waitFor()).isZero();
    }

    /** Through the handle, which leaves its output open. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
