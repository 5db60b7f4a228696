package dev.mullion.cli.crash;

import static dev.mullion.cli.crash.Command.Kind.ADD_ROLLUP;
import static dev.mullion.cli.crash.Command.Kind.COMPACT;
import static dev.mullion.cli.crash.Command.Kind.CREATE_SPARE;
import static dev.mullion.cli.crash.Command.Kind.DELETE;
import static dev.mullion.cli.crash.Command.Kind.DROP_ROLLUP;
import static dev.mullion.cli.crash.Command.Kind.DROP_SPARE;
import static dev.mullion.cli.crash.Command.Kind.EXPIRE;
import static dev.mullion.cli.crash.Command.Kind.LOAD;
import static dev.mullion.cli.crash.Command.Kind.QUERY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.crash.FaultyFiles.Fault;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Labels;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Sends random commands to one worker after another, harms them, and judges each outcome. */
final class Lane {
    /** The rollup and the spare table are dropped instead if they are there. */
    static final List<Command.Kind> DECK =
            List.of(
                    LOAD,
                    LOAD,
                    LOAD,
                    LOAD,
                    LOAD,
                    DELETE,
                    DELETE,
                    QUERY,
                    QUERY,
                    ADD_ROLLUP,
                    ADD_ROLLUP,
                    COMPACT,
                    EXPIRE,
                    CREATE_SPARE);

    /** A rival, or midnight, came between. */
    private static final Pattern REFUSAL =
            Pattern.compile(
                    "was changed while this statement read it|no partition for|was dropped (during the load|while this statement wrote)");

    private static final String DOUBT = "It is not known whether";

    /** A commit takes about half of these, and the rest reach into the upkeep that follows it. */
    private static final int MAX_STEPS = 40;

    private static final int MAX_KILL_MICROS = 100_000;

    private final Run run;
    private final int number;
    private final boolean sql;
    private final Random random;
    private final List<Command.Kind> deck = new ArrayList<>();
    private final Set<TableModel> rollups = EnumSet.noneOf(TableModel.class);
    private Optional<Sums> spare = Optional.empty();

    private enum Outcome {
        DONE,
        FAILED,
        UNKNOWN
    }

    Lane(Run run, int number, boolean sql, long seed) {
        this.run = run;
        this.number = number;
        this.sql = sql;
        random = new Random(seed);
    }

    /** Works until the run is over. */
    void work() throws IOException, InterruptedException {
        while (!run.isOver()) {
            try (WorkerProcess worker = run.start(sql)) {
                // Its first commands are mostly the loading of classes, so no kill is spent on
                // them.
                int spared = sql ? DECK.size() : 1;
                boolean alive = true;
                while (alive && !run.isOver()) {
                    alive = play(worker, worker.commands() >= spared);
                }
            }
        }
    }

    /** Sends the next command. Returns whether the worker still lives. */
    boolean play(WorkerProcess worker, boolean mayKill) throws IOException, InterruptedException {
        Command command = next();
        Model model = run.model(command.model());
        Model.Mark before = model.mark();
        if (changesRows(command)) {
            model.begin(command);
        }
        int chance = random.nextInt(mayKill ? 10 : 6);
        Fault fault =
                chance == 0
                        ? Fault.DISK_FULL
                        : chance == 1 ? Fault.SYNC_FAILS : chance > 6 ? Fault.STALL : Fault.NONE;
        worker.send(
                command,
                new FaultyFiles.Plan(fault, random.nextInt(MAX_STEPS), random.nextInt(4) > 0));
        Duration fuse = Duration.ofNanos(1000L * random.nextInt(MAX_KILL_MICROS));
        Optional<String> answer = chance == 6 ? worker.poll(fuse) : Optional.of(worker.await());
        boolean alive = answer.filter(line -> !line.equals(FaultyFiles.STALLED)).isPresent();
        if (!alive) {
            answer = worker.kill();
        }
        try {
            if (answer.isEmpty()) {
                run.countKill(sql, command.kind());
                settle(command, Outcome.UNKNOWN);
            } else {
                judge(command, answer.get(), fault, before);
            }
        } catch (AssertionError e) {
            throw new AssertionError(
                    "After %s with %s, answered by %s: %s"
                            .formatted(command, fault, answer, e.getMessage()),
                    e);
        }
        return alive;
    }

    /** Fails unless the lane's rollups and spare table are as its commands left them. */
    void verify() {
        for (TableModel model : TableModel.values()) {
            assertThat(hasRollup(model))
                    .as("the rollup of " + model)
                    .isEqualTo(rollups.contains(model));
        }
        assertThat(readSpare()).as("the spare table").isEqualTo(spare);
    }

    private Command next() {
        if (deck.isEmpty()) {
            deck.addAll(DECK);
            Collections.shuffle(deck, random);
        }
        Command.Kind kind = deck.remove(0);
        TableModel model = Run.MODELS.get(random.nextInt(Run.MODELS.size()));
        if (kind == ADD_ROLLUP && rollups.contains(model)) {
            kind = DROP_ROLLUP;
        } else if (kind == CREATE_SPARE && spare.isPresent()) {
            kind = DROP_SPARE;
        }
        return new Command(
                kind, model, number, run.clock().today(), random.nextLong(1L << 30, 1L << 40));
    }

    private void judge(Command command, String line, Fault fault, Model.Mark before) {
        boolean struck = line.startsWith(Worker.STRUCK);
        String answer = line.substring(struck ? Worker.STRUCK.length() : 0);
        if (struck) {
            run.count("commands hit by " + fault);
        }
        if (answer.startsWith(Worker.FAILED)) {
            if (!REFUSAL.matcher(answer).find()) {
                assertThat(struck).as("a cause for the failure").isTrue();
                assertThat(answer)
                        .contains(
                                fault == Fault.DISK_FULL
                                        ? FaultyFiles.DISK_FULL
                                        : FaultyFiles.SYNC_FAILED);
            }
            run.count(answer.contains(DOUBT) ? "failures in doubt" : "failures");
            settle(command, answer.contains(DOUBT) ? Outcome.UNKNOWN : Outcome.FAILED);
            return;
        }
        assertThat(answer).startsWith(Worker.DONE);
        run.count(sql ? "acknowledged through SQL" : "acknowledged");
        Model model = run.model(command.model());
        if (command.kind() == QUERY) {
            model.verify(Sums.parse(answer.substring(Worker.DONE.length())), before, model.mark());
        } else if (command.kind() == LOAD || command.kind() == EXPIRE) {
            model.expiredBefore(command.day() - 1);
        }
        settle(command, Outcome.DONE);
    }

    /** If the outcome is unknown the warehouse may show either, and must from then on stay so. */
    private void settle(Command command, Outcome outcome) {
        boolean unknown = outcome == Outcome.UNKNOWN;
        boolean done = outcome == Outcome.DONE;
        switch (command.kind()) {
            case LOAD, DELETE ->
                    run.model(command.model()).end(number, unknown ? tookEffect(command) : done);
            case ADD_ROLLUP, DROP_ROLLUP -> {
                if (unknown ? hasRollup(command.model()) : done == (command.kind() == ADD_ROLLUP)) {
                    rollups.add(command.model());
                } else {
                    rollups.remove(command.model());
                }
            }
            case CREATE_SPARE -> {
                if (unknown ? readSpare().isPresent() : done) {
                    Sums sums = new Sums();
                    command.rows().forEach(row -> sums.add(number, row.day(), row.v()));
                    spare = Optional.of(sums);
                }
            }
            case DROP_SPARE ->
                    spare = spare.filter(rows -> unknown ? readSpare().isPresent() : !done);
            case QUERY, COMPACT, EXPIRE -> {}
        }
        if (!done) {
            run.query(command.model(), snapshot -> {});
            verify();
        }
    }

    private boolean tookEffect(Command command) {
        return LeaseScope.call(
                () -> {
                    TableSnapshot snapshot = run.table(command.model()).snapshot();
                    long firstDay = snapshot.metadata().partitions().get(0).bounds().lower().get(0);
                    Model model = run.model(command.model());
                    model.expiredBefore(Math.min(firstDay, run.clock().today() - 1));
                    // The query that follows holds the rows to what the label says.
                    boolean changed =
                            (command.kind() == LOAD && !sql)
                                    ? new Labels(snapshot).find(command.label()).isPresent()
                                    : !model.isUnchanged(number, Sums.read(snapshot), firstDay);
                    run.count(
                            changed
                                    ? "unanswered changes that took effect"
                                    : "unanswered changes that did not");
                    return changed;
                });
    }

    private boolean hasRollup(TableModel model) {
        return LeaseScope.call(run.table(model)::snapshot)
                .metadata()
                .findIndex(Command.rollup(number))
                .isPresent();
    }

    private Optional<Sums> readSpare() {
        return run.warehouse()
                .find(Command.spare(number))
                .map(
                        entry ->
                                LeaseScope.call(
                                        () ->
                                                Sums.read(
                                                        run.warehouse()
                                                                .table(Command.spare(number))
                                                                .snapshot())));
    }

    private static boolean changesRows(Command command) {
        return command.kind() == LOAD || command.kind() == DELETE;
    }
}
