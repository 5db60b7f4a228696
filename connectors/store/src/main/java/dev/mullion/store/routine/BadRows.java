package dev.mullion.store.routine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that one worker of a job skips, as a file of JSON Lines for each batch. */
public final class BadRows {
    private final Location directory;
    private @Nullable Open open;

    /**
     * @param message null if it is that of the line before
     */
    public record Line(
            int formatVersion,
            int partition,
            long offset,
            String problem,
            @Nullable String message) {}

    private static final class Open {
        final Writer out;
        final Advance.Skipped skipped;
        byte @Nullable [] lastMessage;

        Open(Location file, String firstProblem) throws IOException {
            out =
                    new BufferedWriter(
                            new OutputStreamWriter(
                                    file.files().newOutputStream(file.path(), false), UTF_8));
            skipped = new Advance.Skipped(file.path().getName(), firstProblem);
        }
    }

    public BadRows(Location warehouse, String job) {
        directory = warehouse.resolve("skipped").resolve("routine-" + job);
    }

    public Location file(Advance.Skipped skipped) {
        return directory.resolve(skipped.file());
    }

    public void add(int partition, long offset, String problem, byte[] message) throws IOException {
        if (open == null) {
            open =
                    new Open(
                            directory.resolve(UUID.randomUUID() + ".jsonl"),
                            "At partition %d, offset %d: %s".formatted(partition, offset, problem));
        }
        String text = message == open.lastMessage ? null : new String(message, UTF_8);
        open.lastMessage = message;
        open.out.write(
                Json.write(new Line(Json.FORMAT_VERSION, partition, offset, problem, text)) + "\n");
    }

    /** Makes the rows so far durable. Null if there are none. */
    public Advance.@Nullable Skipped finish() throws IOException {
        Open done = open;
        open = null;
        if (done == null) {
            return null;
        }
        done.out.close();
        return done.skipped;
    }

    public void discard() throws IOException {
        Advance.Skipped skipped = finish();
        if (skipped != null) {
            file(skipped).deleteQuietly();
        }
    }

    /**
     * The first lines of a file, each with the start of its message; none if the file was removed.
     */
    public List<Line> read(Advance.Skipped skipped, int limit, int longestMessage) {
        Location file = file(skipped);
        if (!file.exists()) {
            return List.of();
        }
        try (BufferedReader in =
                new BufferedReader(
                        new InputStreamReader(file.files().newInputStream(file.path()), UTF_8))) {
            List<Line> lines = new ArrayList<>();
            String message = null;
            for (String text = in.readLine();
                    text != null && lines.size() < limit;
                    text = in.readLine()) {
                Line line = Json.read(text, Line.class, file);
                String own = line.message();
                if (own != null) {
                    message =
                            own.length() > longestMessage
                                    ? own.substring(0, longestMessage) + "..."
                                    : own;
                }
                lines.add(
                        new Line(
                                line.formatVersion(),
                                line.partition(),
                                line.offset(),
                                line.problem(),
                                message));
            }
            return lines;
        } catch (IOException e) {
            throw FileErrors.unreadable(file, e);
        }
    }
}
