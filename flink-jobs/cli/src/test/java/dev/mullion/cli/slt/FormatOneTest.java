package dev.mullion.cli.slt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.SessionEnvironment;
import dev.mullion.connector.broker.KafkaBroker;
import dev.mullion.sql.routine.RoutineRunner;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Labels;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.RoutineJobs;
import dev.mullion.store.table.History;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every release must open the warehouse in {@code src/test/format-1}. {@code -Dformat.rewrite=true}
 * writes it anew from its script, which is right only while format 1 is not released.
 */
class FormatOneTest {
    private static final Path FOLDER = Path.of("src/test/format-1");
    private static final Path KEPT = FOLDER.resolve("warehouse");

    @TempDir Path warehouse;

    @BeforeAll
    static void rewriteIfAsked(@TempDir Path fresh) throws IOException {
        if (!Boolean.getBoolean("format.rewrite")) {
            return;
        }
        runScript(Warehouse.open(fresh.toString()));
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
        for (Table table : Warehouse.open(fresh.toString(), later).storedTables()) {
            new History(table).expire(Integer.MAX_VALUE);
        }
        Location.local(KEPT).deleteQuietly();
        copy(fresh, KEPT);
    }

    private static void runScript(Warehouse fresh) throws IOException {
        RoutineRunner runner =
                RoutineRunner.ofServer(fresh, () -> new SessionEnvironment(Cluster.EMBEDDED));
        try (KafkaBroker kafka = new KafkaBroker();
                Session session = new Session(fresh, Cluster.EMBEDDED);
                runner) {
            kafka.createTopic("feed", 1);
            kafka.send("feed", 0, "1", "2", "x");
            String script =
                    Files.readString(FOLDER.resolve("write.sql"))
                            .replace("${brokers}", kafka.address());
            for (String statement : script.split(";\n", 0)) {
                while (statement.startsWith("PAUSE") && feed(fresh).tally().total().rows() < 3) {
                    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                }
                session.execute(statement);
            }
        }
    }

    private static Progress feed(Warehouse warehouse) {
        RoutineJobs jobs = new RoutineJobs(warehouse);
        return jobs.progress(jobs.all().get(0));
    }

    @BeforeEach
    void takeACopy() throws IOException {
        copy(KEPT, warehouse);
    }

    @Test
    void itHasAllItsRowsAndTakesMore() throws IOException {
        SltTest.assertSound(warehouse);
        new SltTest().plays(FOLDER.resolve("use.slt"), warehouse);
    }

    @Test
    void inAnotherCenturyCleanUpLeavesItWhole() throws IOException {
        List<Path> before =
                files(warehouse).stream()
                        .filter(file -> file.toString().endsWith(".parquet"))
                        .toList();
        Warehouse later =
                Warehouse.open(
                        warehouse.toString(),
                        Clock.offset(Clock.systemUTC(), Duration.ofDays(40_000)));
        later.upkeep().round(() -> false);

        assertThat(before).isNotEmpty().allMatch(Files::exists);
        assertThat(later.recycleBin().entries()).hasSize(3);
        SltTest.assertSound(warehouse);
    }

    @Test
    void itKnowsItsPasswordsAndLabels() {
        TableName types = new TableName("shop", "types");
        Warehouse now = Warehouse.open(warehouse.toString());
        Instant written =
                Instant.ofEpochMilli(LeaseScope.call(now.table(types)::snapshot).timeMillis());
        Warehouse then = Warehouse.open(warehouse.toString(), Clock.fixed(written, ZoneOffset.UTC));
        Labels labels = new Labels(LeaseScope.call(then.table(types)::snapshot));

        assertThat(labels.find("first_load").orElseThrow().rows()).isEqualTo(2);
        assertThat(labels.find("second_load").orElseThrow().rows()).isOne();
        assertThat(new Accounts(now).all())
                .singleElement()
                .matches(ann -> ann.password().matches("an example".getBytes(UTF_8)));
    }

    @Test
    void itKnowsHowFarItsStreamsHaveCome() {
        Warehouse opened = Warehouse.open(warehouse.toString());
        Progress feed = feed(opened);
        Intake intake =
                LeaseScope.call(opened.table(new TableName("shop", "fed"))::snapshot)
                        .metadata()
                        .intake();

        assertThat(feed.awaitsResume()).isTrue();
        assertThat(feed.position().offsets()).isEqualTo(Map.of(0, 3L));
        assertThat(feed.tally().total().errors()).isOne();
        assertThat(intake.streams()).singleElement().matches(stream -> stream.load().rows() == 1);
    }

    @Test
    void otherEnginesReadItAsTheManualSays() throws IOException, SQLException {
        Outsider outsider =
                new Outsider(warehouse, Files.readString(Path.of("../../docs/format.md")));

        assertThat(outsider.query("sales"))
                .containsExactlyInAnyOrder(
                        "2031-01-01|1|10.50", "2031-01-01|1|10.50", "2031-06-01|2|20.25");
        assertThat(outsider.query("visits"))
                .containsExactlyInAnyOrder(
                        "no|1|16|20000000000000000.00|4|null|y", "pt|1|7|1.50|1|z|null");
        assertThat(outsider.query("orders")).containsExactlyInAnyOrder("1|new", "3|paid", "4|new");
    }

    /** Leaves out the locks, which each machine makes for itself. */
    private static void copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            if (!file.getParent().endsWith("lease") && !file.endsWith("posts")) {
                Path target = to.resolve(from.relativize(file));
                Files.createDirectories(target.getParent());
                Files.write(target, Files.readAllBytes(file));
            }
        }
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
