package dev.mullion.cli.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four processes at a time work on one warehouse, while they are killed and their disk fails.
 * {@code -Dcrash.kills} lengthens the run. {@code -Dcrash.seed} picks each lane's commands and
 * faults, but not how the lanes interleave.
 */
class CrashTest {
    private static final int KILLS = Integer.getInteger("crash.kills", 25);
    private static final long SEED = Long.getLong("crash.seed", 1);
    private static final int LANES = 4;
    private static final int SQL_LANE = 0;

    /** Each commit cleans up, so after these a replaced file has had its chances to go. */
    private static final int COMMITS_OUTLIVED = 5;

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(3);

    @TempDir Path folder;
    private Path root;
    private Run run;

    private interface Work {
        void run() throws Exception;
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void nothingAcknowledgedIsLostAndNothingIsHalfDone() throws Exception {
        root = folder.resolve("warehouse");
        FastClock clock = new FastClock(System.currentTimeMillis());
        Jvms jvms = new Jvms(folder, clock);
        run = new Run(root, clock, jvms, LANES, KILLS);
        Random seeds = new Random(SEED);
        List<Lane> lanes =
                IntStream.range(0, LANES)
                        .mapToObj(
                                number ->
                                        new Lane(run, number, number == SQL_LANE, seeds.nextLong()))
                        .toList();
        try {
            attack(lanes, jvms);
            verify(lanes);
            run.counts().put("leftovers at the end", run.check().size());
            cleanUpLater();
            verify(lanes);
            assertThat(run.check()).map(file -> file.getPath().toString()).isEmpty();
            assertOnlyLiveFilesAreLeft();
            assertThat(jvms.log()).content().doesNotContain("missing", "damaged");
        } catch (Exception | AssertionError e) {
            throw new AssertionError(
                    "With seed %d: %s%nThe workers wrote:%n%s"
                            .formatted(SEED, e.getMessage(), Files.readString(jvms.log())),
                    e);
        }
        System.out.println("Seed " + SEED + ": " + run.counts());
    }

    private void attack(List<Lane> lanes, Jvms jvms) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Object>> running = new ArrayList<>();
        try {
            running.add(threads.submit(stopping(lanes.get(SQL_LANE)::work)));
            try (WorkerProcess first = jvms.startArchiving(root)) {
                while (first.commands() < 2 * Lane.DECK.size()) {
                    lanes.get(SQL_LANE + 1).play(first, false);
                }
                first.finish();
            }
            lanes.stream()
                    .skip(SQL_LANE + 1)
                    .forEach(lane -> running.add(threads.submit(stopping(lane::work))));
            running.add(threads.submit(stopping(this::observe)));
            for (Future<Object> work : running) {
                work.get();
            }
        } finally {
            run.stop();
            threads.shutdown();
            assertThat(threads.awaitTermination(5, TimeUnit.MINUTES)).isTrue();
        }
    }

    private Callable<Object> stopping(Work work) {
        return () -> {
            try {
                work.run();
                return work;
            } finally {
                run.stop();
            }
        };
    }

    /** Runs long queries, one table after another, and now and then a check beside the writers. */
    private void observe() {
        long nextCheck = System.nanoTime();
        for (int turn = 0; !run.isOver(); turn++) {
            run.query(Run.MODELS.get(turn % Run.MODELS.size()), this::outlive);
            if (System.nanoTime() - nextCheck >= 0) {
                run.check();
                nextCheck = System.nanoTime() + CHECK_INTERVAL.toNanos();
            }
        }
    }

    /** Waits until clean-up would have removed one of the snapshot's files, but for its lease. */
    private void outlive(TableSnapshot held) {
        List<String> files = paths(held).toList();
        long due = Long.MAX_VALUE;
        while (!run.isOver()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
            TableSnapshot head = held.table().snapshot();
            if (files.isEmpty()) {
                return;
            } else if (head.id() >= due) {
                run.count(Run.LONG_QUERIES);
                return;
            } else if (due == Long.MAX_VALUE && !paths(head).toList().containsAll(files)) {
                due = head.id() + COMMITS_OUTLIVED;
            }
        }
    }

    private void verify(List<Lane> lanes) {
        for (TableModel model : TableModel.values()) {
            run.query(model, snapshot -> {});
        }
        lanes.forEach(Lane::verify);
    }

    /** Goes on using the warehouse a little, and then cleans it a month later. */
    private void cleanUpLater() {
        Warehouse warehouse = run.warehouse();
        warehouse.settings().set(Map.of("dynamic_partition_enable", "false"));
        // A draft goes together with the version that took its number.
        IntStream.range(0, 21).forEach(number -> warehouse.createDatabase("d" + number));
        for (Table table : warehouse.storedTables()) {
            for (int commit = 0; commit < 2; commit++) {
                table.commit(head -> Optional.of(Table.Change.of(head.metadata(), head.ledger())));
            }
        }
        Clock later = Clock.offset(run.clock().utc(), Duration.ofDays(30));
        for (int round = 0; round < 2; round++) {
            new Warehouse(warehouse.root(), later).upkeep().round(() -> false);
        }
    }

    /** Looks at the disk itself, so as not to rely on the check alone. */
    private void assertOnlyLiveFilesAreLeft() throws IOException {
        List<Table> tables = run.warehouse().storedTables();
        List<String> live = new ArrayList<>();
        tables.forEach(
                table -> live.addAll(LeaseScope.call(() -> paths(table.snapshot()).toList())));
        try (Stream<Path> all = Files.walk(root)) {
            List<String> files = all.map(Path::toString).toList();
            assertThat(files).filteredOn(file -> file.endsWith(".parquet")).hasSameElementsAs(live);
            assertThat(files)
                    .noneMatch(
                            file ->
                                    file.endsWith(".tmp")
                                            || file.contains(".draft-")
                                            || file.contains("/results/"));
        }
        assertThat(root.resolve("tables").toFile().list())
                .containsExactlyInAnyOrderElementsOf(tables.stream().map(Table::id).toList());
    }

    private static Stream<String> paths(TableSnapshot snapshot) {
        return snapshot.storedPartitionIds().stream()
                .flatMap(partition -> snapshot.partitionFiles(partition).stream())
                .map(DataFile::path)
                .map(path -> snapshot.table().directory().resolve(path).toString());
    }
}
