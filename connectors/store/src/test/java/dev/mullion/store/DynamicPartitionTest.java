package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.table;
import static dev.mullion.store.TestWarehouse.below;
import static dev.mullion.store.TestWarehouse.properties;
import static dev.mullion.store.TestWarehouse.race;
import static dev.mullion.store.TestWarehouse.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.partition.DynamicRule;
import dev.mullion.store.partition.PartitionSpec;
import dev.mullion.store.upkeep.Caretaker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicPartitionTest {
    private static final String WEDNESDAY = "2026-03-11T14:20:00Z";

    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
    }

    /** A process that makes one pass when its input ends. */
    public static void main(String[] arguments) throws IOException {
        Warehouse warehouse =
                Warehouse.open(
                        arguments[0], Clock.fixed(Instant.parse(arguments[1]), ZoneOffset.UTC));
        System.out.println("at " + warehouse.table(T).snapshot().id());
        System.in.readAllBytes();
        warehouse.beforeLoad(warehouse.table(T));
    }

    @ParameterizedTest
    @CsvSource({
        "time_unit=hour, p2026031114 p2026031115, 2026-03-11 14:00:00",
        "time_unit=DAY, p20260311 p20260312, 2026-03-11 00:00:00",
        "time_unit=DAY;time_zone=Pacific/Auckland, p20260312 p20260313, 2026-03-12 00:00:00",
        "time_unit=DAY;start=-2;create_history_partition=true, p20260309 p20260310 p20260311 p20260312, 2026-03-09",
        "time_unit=DAY;start=-9;create_history_partition=true;history_partition_num=1, p20260310 p20260311 p20260312, 2026-03-10",
        "time_unit=WEEK, p2026_11 p2026_12, 2026-03-09",
        "time_unit=WEEK;start_day_of_week=5, p2026_10 p2026_11 p2026_12, 2026-03-06",
        "time_unit=MONTH, p202603 p202604, 2026-03-01",
        "time_unit=MONTH;start_day_of_month=20, p202602 p202603, 2026-02-20",
        "time_unit=MONTH;start_day_of_month=11, p202603 p202604, 2026-03-11",
        "time_unit=YEAR;start=-2147483647, p2026 p2027, 2026-01-01"
    })
    void createMakesTheComingPartitions(String rule, String names, String firstLower) {
        create(WEDNESDAY, SqlType.datetime(0), rule);

        assertThat(String.join(" ", store.names())).isEqualTo(names);
        assertThat(store.layout().get(0)).contains("[('" + firstLower);
    }

    @ParameterizedTest
    @CsvSource({
        "2019-12-31, time_unit=WEEK, p2019_53 p2020_02",
        "2020-01-01, time_unit=WEEK;start_day_of_week=3, p2020_01 p2020_02",
        "2022-12-26, time_unit=WEEK, p2022_53 p2023_01",
        "2027-01-02, time_unit=WEEK, p2026_53 p2027_02",
        "2026-12-31, time_unit=DAY, p20261231 p20270101",
        "2027-01-05, time_unit=MONTH;start_day_of_month=28, p202612 p202701"
    })
    void newYear(String day, String rule, String names) {
        create(day + "T12:00:00Z", SqlType.DATE, rule);

        assertThat(String.join(" ", store.names())).isEqualTo(names);
    }

    @Test
    void anIntegerColumnHoldsTheDateAsDigits() {
        create("2026-12-31T12:00:00Z", SqlType.INT, "time_unit=DAY");

        assertThat(store.layout().get(0)).isEqualTo("p20261231 [('20261231'), ('20270101'))");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-28T22:30:00Z", "2026-10-24T21:30:00Z"})
    void everyHourOfANightOfDaylightSavingCanBeLoadedAndIsKept(String evening) {
        create(evening, SqlType.datetime(0), "time_unit=HOUR;start=-1;time_zone=Europe/Oslo");
        String before = null;
        for (int hour = 0; hour < 6; hour++) {
            String now =
                    LocalDateTime.ofInstant(
                                            store.warehouse.clock().instant(),
                                            ZoneId.of("Europe/Oslo"))
                                    .toString()
                                    .replace('T', ' ')
                            + ":00";
            store.insert(now);
            assertThat(store.read())
                    .contains(now, before == null ? now : before)
                    .hasSizeLessThan(4);
            before = now;
            store.pass(Duration.ofHours(1));
        }
        assertThat(store.snapshot().ledger().lastPass().problem()).isEmpty();
    }

    @Test
    void theZoneOfTheCreatingMachineDecidesForAll() {
        Instant now = Instant.parse(WEDNESDAY);
        Warehouse.open(store.root.toString(), Clock.fixed(now, ZoneId.of("Pacific/Auckland")))
                .createTable(T, dynamic(SqlType.DATE, "time_unit=DAY").build());
        store.setTime(WEDNESDAY);
        store.round();

        assertThat(store.names()).containsExactly("p20260312", "p20260313");
    }

    @Test
    void aLoadAfterDaysWithNoProcessFindsItsPartition() {
        create(WEDNESDAY, SqlType.DATE, "time_unit=DAY;start=-4");
        store.insert("2026-03-11");
        store.insert("2026-03-12");
        store.pass(Duration.ofDays(5));
        store.insert("2026-03-16");

        assertThat(store.names()).containsExactly("p20260312", "p20260316", "p20260317");
        assertThat(store.read()).containsExactlyInAnyOrder("2026-03-12", "2026-03-16");
    }

    @Test
    void onlyWhollyExpiredAndUnreservedPartitionsGo() {
        create(
                WEDNESDAY,
                SqlType.datetime(0),
                "time_unit=DAY;start=-3;reserved_history_periods=[2020-01-05,2020-01-10], [2021-01-01,2021-01-01]",
                below("ancient", "2020-01-05"),
                range("noon", "2020-01-10 12:00:00", "2020-01-11"),
                range("after", "2020-01-11", "2020-02-01"),
                range("around", "2020-12-01", "2021-02-01"),
                range("straddles", "2026-03-01", "2026-03-08 00:00:01"),
                range("inTheWay", "2026-03-12 12:00:00", "2027-01-01"));

        assertThat(store.names())
                .containsExactly("noon", "around", "straddles", "p20260311", "inTheWay");
        assertThat(store.snapshot().ledger().lastPass().problem())
                .contains("'p20260312'", "'inTheWay'");
        long settled = store.snapshot().id();
        store.round();
        assertThat(store.snapshot().id()).isEqualTo(settled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HOUR", "DAY", "WEEK", "MONTH", "YEAR"})
    void aHugeNegativeStartDropsNothing(String unit) {
        create(WEDNESDAY, SqlType.datetime(0), "time_unit=" + unit, below("old", "0001-01-01"));
        for (String start : List.of("-99999999", "-2147483647", "-2147483648", "-99999999999")) {
            alter("start=" + start);
            assertThat(store.names()).startsWith("old");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "enable=true | Must assign dynamic_partition.time_unit",
                "time_unit=MINUTE | Unsupported time unit 'MINUTE'",
                "time_unit=HOUR | could not be HOUR",
                "time_unit=DAY;start=0 | start must be less than 0",
                "time_unit=DAY;end=0 | end must be greater than 0",
                "time_unit=DAY;end=soon | end must be a whole number",
                "time_unit=DAY;prefix=1 p | Invalid dynamic partition prefix",
                "time_unit=DAY;buckets=0 | buckets must be from 1 to 1024",
                "time_unit=DAY;enable=yes | enable must be true or false",
                "time_unit=DAY;create_history_partition=true | Provide start or history_partition_num",
                "time_unit=DAY;create_history_partition=true;start=-2147483647 | Too many dynamic partitions: 2147483648. Limit: 20000",
                "time_unit=DAY;history_partition_num=0 | history_partition_num must be greater than 0",
                "time_unit=WEEK;start_day_of_week=8 | must be from 1 to 7",
                "time_unit=MONTH;start_day_of_month=29 | must be from 1 to 28",
                "time_unit=DAY;time_zone=Mars | Unknown time zone 'Mars'",
                "time_unit=DAY;reserved_history_periods=[2020-02-30,2020-03-01] | Invalid dynamic_partition.reserved",
                "time_unit=DAY;reserved_history_periods=[2020-02-01,2020-03-01],x | Invalid dynamic_partition.reserved",
                "time_unit=DAY;reserved_history_periods=[2020-02-02,2020-02-01] | 2020-02-02 is after 2020-02-01",
                "time_unit=DAY;stat=-3 | Unknown property 'dynamic_partition.stat'"
            })
    void aWrongRuleIsRefused(String rule, String message) {
        assertThatThrownBy(() -> create(WEDNESDAY, SqlType.DATE, rule))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
        assertThat(store.onDisk("snapshot-1")).isEmpty();
    }

    @Test
    void aMistypedStartLosesNothing() {
        create(WEDNESDAY, SqlType.DATE, "time_unit=DAY;start=-30;create_history_partition=true");
        store.insert("2026-03-01");
        alter("start=-3");
        assertThat(store.read()).isEmpty();
        assertThat(recover()).singleElement().asString().contains("will drop it again");
        store.round();
        alter("start=-30");
        assertThat(store.names()).contains("p20260301");

        assertThat(recover()).isEmpty();
        assertThat(store.read()).containsExactly("2026-03-01");
        assertThat(store.names()).hasSize(32);
    }

    @Test
    void theSwitchesStopPasses() throws IOException {
        create(WEDNESDAY, SqlType.DATE, "time_unit=DAY;start=-1");
        assertThatThrownBy(() -> store.partitions().drop(List.of("p20260312"), false, false))
                .hasMessageContaining("Cannot add/drop partition on a Dynamic Partition Table");
        alter("enable=false");
        store.partitions().drop(List.of("p20260312"), false, false);
        store.pass(Duration.ofDays(9));
        store.round();
        Path file =
                Files.writeString(
                        store.root.resolve("mullion.conf"),
                        "# ours\r\ndynamic_partition_enable=FALSE\r\n");
        alter("enable=true");
        store.round();
        assertThat(store.names()).containsExactly("p20260311");

        store.anotherProcess()
                .settings()
                .set(Map.of("dynamic_partition_enable", "true", "max_dynamic_partition_num", "2"));
        store.round();
        assertThat(store.names()).containsExactly("p20260320", "p20260321");
        assertThatThrownBy(() -> alter("end=3"))
                .hasMessageContaining("Too many dynamic partitions: 3. Limit: 2");
        assertThat(file).content().startsWith("# ours\n");
        Files.writeString(file, "\ndynamic_partition_enabled = true");
        assertThatThrownBy(store::anotherProcess)
                .hasMessageContaining("mullion.conf, line 2: Unknown setting");
    }

    @Test
    @Timeout(30)
    void aRunningProcessMakesPassesOnATimer() throws InterruptedException {
        create(WEDNESDAY, SqlType.DATE, "time_unit=DAY");
        Lease caretaker = Caretaker.start(store.warehouse);
        try (caretaker) {
            store.pass(Duration.ofDays(1));
            store.warehouse.settings().set(Map.of("dynamic_partition_check_interval_seconds", "1"));
            while (store.names().size() < 3) {
                Thread.sleep(20);
            }
        }
        assertThat(store.names()).endsWith("p20260313");
    }

    @Test
    void processesThatMakeTheSamePassCommitItOnce() throws Exception {
        create(WEDNESDAY, SqlType.DATE, "time_unit=DAY;start=-1");
        try (ChildJvm one = new ChildJvm(getClass(), store.root, "2026-03-13T00:00:00Z");
                ChildJvm other = new ChildJvm(getClass(), store.root, "2026-03-13T00:00:00Z")) {
            one.await("at 1");
            other.await("at 1");
            race(List.of(one::finish, other::finish));
        }

        assertThat(store.snapshot().id()).isEqualTo(2);
        assertThat(store.names()).containsExactly("p20260312", "p20260313", "p20260314");
        assertThat(store.snapshot().recycled()).hasSize(1);
    }

    @Test
    void aRetentionCountKeepsTheNewestPastPartitions() {
        store.setTime(WEDNESDAY);
        store.create(
                table(SqlType.DATE)
                        .partitioning(Partitioning.autoRange("a", Partitioning.Unit.DAY))
                        .properties(properties("partition.retention_count=2")));
        Stream.of("2020-01-01", "2026-03-10", "2025-01-01", "2026-03-11", "2030-01-01")
                .forEach(store::insert);

        assertThat(store.read())
                .containsExactlyInAnyOrder("2025-01-01", "2026-03-10", "2026-03-11", "2030-01-01");
        store.warehouse.setProperties(T, properties("partition.retention_count=-1"));
        store.pass(Duration.ofDays(9));
        store.round();
        assertThat(store.read()).hasSize(4);
    }

    private List<String> recover() {
        return store.partitions().recover("p20260301", OptionalLong.empty(), null);
    }

    private void create(String now, SqlType type, String rule, PartitionSpec... partitions) {
        store.setTime(now);
        store.create(dynamic(type, rule), partitions);
    }

    private void alter(String rule) {
        store.warehouse.setProperties(T, prefixed(rule));
    }

    private static TableDefinition.Builder dynamic(SqlType type, String rule) {
        return table(type)
                .partitioning(Partitioning.range(List.of("a")))
                .properties(prefixed("prefix=p;end=1;" + rule));
    }

    private static Map<String, String> prefixed(String rule) {
        return properties((";" + rule).replace(";", ";" + DynamicRule.PREFIX));
    }
}
