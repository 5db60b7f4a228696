package dev.mullion.cli.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.table.Conflict;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.function.Function;

/**
 * A process that runs the commands on its input, each followed by its disk's plan, and answers each
 * with a line.
 */
final class Worker {
    static final String DONE = "done ";
    static final String FAILED = "failed ";

    /** Starts an answer if the disk went wrong during its command. */
    static final String STRUCK = "struck ";

    private Worker() {}

    /** The arguments are the warehouse, the clock's origin, and whether to use SQL. */
    public static void main(String[] arguments) throws IOException {
        Warehouse warehouse =
                FaultyFiles.open(arguments[0], new FastClock(Long.parseLong(arguments[1])));
        Function<Command, Sums> door =
                Boolean.parseBoolean(arguments[2])
                        ? new SqlDoor(warehouse)
                        : new StoreDoor(warehouse);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            FaultyFiles.arm(FaultyFiles.Plan.parse(in.readLine()));
            String answer;
            try {
                answer = DONE + door.apply(Command.parse(line));
            } catch (UserError | UncheckedIOException | Conflict e) {
                answer = FAILED + e.getMessage().replace('\n', ' ');
            }
            System.out.println((FaultyFiles.disarm() ? STRUCK : "") + answer);
        }
        System.exit(0);
    }
}
