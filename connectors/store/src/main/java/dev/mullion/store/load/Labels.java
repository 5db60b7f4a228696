package dev.mullion.store.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.Seal;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Intake.Label;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.fs.FileStatus;

/**
 * The labels of a table's loads. A commit holds its own label, and first moves the one before it to
 * a file. So a snapshot's size and the cost of a look-up do not depend on how many there are.
 */
public final class Labels {
    public static final Duration KEPT = Duration.ofDays(3);

    private final TableSnapshot head;
    private final Location directory;
    private final long now;

    public Labels(TableSnapshot head) {
        this.head = head;
        directory = head.table().directory().resolve("label");
        now = head.table().clock().millis();
    }

    /** The load that has committed under this name within {@link #KEPT}. */
    public Optional<Label> find(String name) {
        // One day more, for a process whose clock is ahead.
        Stream<Label> filed =
                LongStream.rangeClosed(day(cutoff()), day(now) + 1)
                        .mapToObj(day -> file(day, name))
                        .filter(Location::isFile)
                        .map(file -> Json.read(file.readSealed(), Label.class, file));
        return Stream.concat(Stream.ofNullable(head.metadata().intake().label()), filed)
                .filter(label -> label.name().equals(name) && label.millis() > cutoff())
                .findFirst();
    }

    void checkFree(String name, TableName table) {
        Label used = find(name).orElse(null);
        if (used != null) {
            throw new UserError(
                    ("Label '%s' has already been used: it loaded %d rows into '%s' at %s. Nothing"
                                    + " was loaded again. Give other rows another label.")
                            .formatted(
                                    name, used.rows(), table, Instant.ofEpochMilli(used.millis())));
        }
    }

    /** The table's intake once a load has committed under this name. */
    Intake adding(String name, long rows) {
        Intake intake = head.metadata().intake();
        Label last = intake.label();
        if (last != null) {
            save(last);
            if (day(last.millis()) != day(now)) {
                removeExpired();
            }
        }
        return intake.withLabel(new Label(Json.FORMAT_VERSION, name, now, rows));
    }

    private void save(Label label) {
        Location file = file(day(label.millis()), label.name());
        try {
            file.files().overwriteFileUtf8(file.path(), Seal.close(Json.write(label)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void removeExpired() {
        for (FileStatus child : directory.list()) {
            String name = child.getPath().getName();
            if (name.matches("\\d{1,9}") && Long.parseLong(name) < day(cutoff())) {
                directory.resolve(name).deleteQuietly();
            }
        }
    }

    private Location file(long day, String name) {
        return directory
                .resolve(Long.toString(day))
                .resolve(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)) + ".json");
    }

    private long cutoff() {
        return now - KEPT.toMillis();
    }

    private static long day(long millis) {
        return Duration.ofMillis(millis).toDays();
    }
}
