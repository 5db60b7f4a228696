package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.table.TableScan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionedLoadTest {
    @TempDir Path directory;

    /** Partitions low, mid and top, with a gap from 20 to 30 and 2, 3 and 4 buckets. */
    private Stores ranged() {
        TableDefinition table =
                Fixtures.table(SqlType.BIGINT, SqlType.INT)
                        .partitioning(Partitioning.range(List.of("a")))
                        .distribution(Distribution.hash(List.of("b"), 2))
                        .build();
        return new Stores(
                directory,
                TableMetadata.initial(table)
                        .withPartitions(
                                List.of(
                                        new Partition(0, "low", 2, range(Bounds.MIN, 10)),
                                        new Partition(2, "top", 4, range(30, Bounds.MAX)),
                                        new Partition(1, "mid", 3, range(10, 20)))));
    }

    private Stores auto(SqlType type, Partitioning partitioning) {
        return new Stores(
                directory,
                Fixtures.table(type)
                        .partitioning(partitioning)
                        .distribution(Distribution.random(1)));
    }

    private static Bounds range(long lower, long upper) {
        return Bounds.range(List.of(lower), List.of(upper));
    }

    private static List<String> names(Stores store) {
        return store.table.snapshot().metadata().partitions().stream()
                .map(Partition::name)
                .toList();
    }

    private static List<String> rowsOf(Stores store, String partition) {
        Set<Integer> ids = store.table.snapshot().metadata().partitionIds("t", List.of(partition));
        return store.inOrder(Reading.BASE.withPartitions(ids), Filter.none());
    }

    @Test
    void rowsGoToTheirRanges() {
        Stores store = ranged();
        store.insert(row(null, 1), row(9, 1), row(10, 1), row(Long.MAX_VALUE, 1));

        assertThat(rowsOf(store, "low")).containsExactly("null|1", "9|1");
        assertThat(rowsOf(store, "MID")).containsExactly("10|1");
        assertThat(rowsOf(store, "top")).containsExactly(Long.MAX_VALUE + "|1");
        assertThatThrownBy(() -> store.insert(row(1, 1), row(20, 1)))
                .hasMessageContaining("Row 2: the table has no partition for a = '20'");
        LoadOptions lenient = new LoadOptions(List.of(), false, 1, ZoneOffset.UTC);
        assertThat(
                        Fixtures.insert(store.warehouse, lenient, List.of(row(25, 1), row(19, 1)))
                                .skipped())
                .isEqualTo(1);
        assertThat(rowsOf(store, "mid")).containsExactly("10|1", "19|1");
    }

    @Test
    void filtersPrunePartitionsAndTheirOwnBuckets() {
        Stores store = ranged();
        Fixtures.insert(
                store.warehouse,
                IntStream.range(0, 60).mapToObj(at -> row(at % 3 * 15, at / 3)).toList());
        Filter filter =
                new Filter.And(
                        List.of(
                                new Filter.Comparison(0, Filter.Operator.GREATER, 9L),
                                new Filter.Comparison(1, Filter.Operator.EQUAL, 7L)));
        TableScan scan =
                TableScan.plan(store.table.snapshot(), ScanRequest.all(2).withFilter(filter));

        assertThat(
                        List.of(
                                scan.partitionsRead(),
                                scan.partitions(),
                                scan.bucketsRead(),
                                scan.buckets()))
                .containsExactly(2, 3, 2, 7);
        assertThat(store.inOrder(Reading.BASE, filter))
                .contains("15|7", "30|7")
                .doesNotContain("0|7");
        assertThat(
                        TableScan.plan(
                                        store.table.snapshot(),
                                        ScanRequest.all(2).withFilter(new Filter.IsNull(0)))
                                .partitionsRead())
                .isEqualTo(1);
    }

    @Test
    void boundsOfSeveralColumnsCompareAsTuples() {
        TableDefinition table =
                Fixtures.table(SqlType.INT, SqlType.INT)
                        .partitioning(Partitioning.range(List.of("a", "b")))
                        .build();
        Stores store =
                new Stores(
                        directory,
                        TableMetadata.initial(table)
                                .withPartitions(
                                        List.of(
                                                new Partition(
                                                        0,
                                                        "p",
                                                        1,
                                                        Bounds.range(
                                                                List.of(1L, 5L), List.of(2L, 5L))),
                                                new Partition(
                                                        1,
                                                        "q",
                                                        1,
                                                        Bounds.range(
                                                                List.of(2L, 5L),
                                                                List.of(2L, 9L))))));
        store.insert(row(1, 99), row(2, 4), row(2, 5));

        assertThat(rowsOf(store, "q")).containsExactly("2|5");
        assertThat(store.inOrder(Reading.BASE, new Filter.Comparison(0, Filter.Operator.EQUAL, 2L)))
                .contains("2|4", "2|5");
        assertThat(
                        store.inOrder(
                                Reading.BASE, new Filter.Comparison(1, Filter.Operator.EQUAL, 99L)))
                .contains("1|99");
        assertThatThrownBy(() -> store.insert(row(1, 4)))
                .hasMessageContaining("no partition for a = '1', b = '4'");
    }

    @Test
    void anOverwriteReplacesNamedOrLoadedPartitions() {
        Stores store = ranged();
        store.addRollup("r", "b");
        store.insert(row(1, 1), row(11, 2), row(31, 3));
        LoadOptions named = OVERWRITE.inPartitions(List.of("low", "mid"));

        assertThatThrownBy(() -> Fixtures.insert(store.warehouse, named, List.of(row(32, 4))))
                .hasMessageContaining("belongs to partition 'top'");
        Fixtures.insert(store.warehouse, named, List.of(row(2, 5)));
        assertThat(store.rows()).containsExactly("2|5", "31|3");
        Fixtures.insert(store.warehouse, STRICT.overwritingLoaded(), List.of(row(33, 6)));
        assertThat(store.rows()).containsExactly("2|5", "33|6");
        assertThat(store.rows("r")).containsExactly("5", "6");
    }

    @Test
    void aLoadThatRacesADropFailsOnlyIfItHasRowsThere() {
        Stores store = ranged();
        Load inside = store.begin();
        Load outside = store.begin();
        new Partitions(store.warehouse, T).drop(List.of("mid"), false, false);

        assertThatThrownBy(() -> inside.insert(List.of(row(1, 1), row(11, 1))))
                .hasMessageContaining("'mid' of table 'default.t' was dropped");
        outside.insert(List.of(row(2, 2)));
        assertThat(store.rows()).containsExactly("2|2");
        assertThat(names(store)).containsExactly("low", "top");
    }

    @Test
    void aRollupCoversAPartitionThatIsRecoveredLater() {
        Stores store = ranged();
        store.insert(row(1, 1), row(11, 2));
        Partitions partitions = new Partitions(store.warehouse, T);
        partitions.drop(List.of("mid"), false, false);
        store.addRollup("r", "b");
        partitions.recover("mid", OptionalLong.empty(), null);

        assertThat(store.rows("r")).containsExactly("1", "2");
    }

    @Test
    void racingLoadsShareTheirNewPartitions() {
        Stores store =
                auto(SqlType.datetime(0), Partitioning.autoRange("a", Partitioning.Unit.MONTH));
        Load first = store.begin();
        Load second = store.begin();
        first.insert(List.of(row("2031-03-31 23:59:59"), row("9999-12-31")));
        second.insert(List.of(row("0000-01-01"), row("2031-03-01")));

        assertThat(names(store))
                .containsExactly("p00000101000000", "p20310301000000", "p99991201000000");
        assertThat(rowsOf(store, "p20310301000000")).hasSize(2);
    }

    @Test
    void aFailedLoadCreatesNoPartition() {
        Stores store = auto(SqlType.DATE, Partitioning.autoRange("a", Partitioning.Unit.DAY));

        assertThatThrownBy(() -> store.insert(row("2031-03-01"), row((Object) null)))
                .hasMessageContaining("no partition for a = NULL");
        assertThat(names(store)).isEmpty();
    }

    @Test
    void aNewRangeStopsAtItsNeighbours() {
        Stores store = auto(SqlType.DATE, Partitioning.autoRange("a", Partitioning.Unit.YEAR));
        long june = LocalDate.of(2031, 6, 1).toEpochDay();
        Load unaware = store.begin();
        store.alter(
                table ->
                        table.withPartitions(
                                List.of(new Partition(0, "june", 1, range(june, june + 30)))));

        assertThatThrownBy(() -> unaware.insert(List.of(row("2031-02-03"))))
                .hasMessageContaining("another partition in the place of");
        store.insert(row("2031-02-03"), row("2031-06-07"), row("2031-12-31"));
        assertThat(names(store)).containsExactly("p20310101000000", "june", "p20310701000000");
    }

    @Test
    void listsAreNamedAsDorisNamesThem() {
        Stores store = auto(SqlType.STRING, Partitioning.autoList(List.of("a")));
        store.insert(
                row("oslo"),
                row("a b"),
                row("-7"),
                row((Object) null),
                row(""),
                row("OSLO"),
                row("oslo"));

        assertThat(names(store))
                .containsExactly("poslo4", "pa20b3", "p_2d72", "pX", "p0", "pOSLO4_5");
        assertThat(
                        TableScan.plan(
                                        store.table.snapshot(),
                                        ScanRequest.all(1).withFilter(new Filter.IsNull(0)))
                                .partitionsRead())
                .isEqualTo(1);
    }

    @Test
    void manyPartitionsInLittleMemoryGetOneFileEach() throws IOException {
        Stores store = auto(SqlType.INT, Partitioning.autoList(List.of("a")));
        Load load = store.begin();
        List<List<Object>> rows =
                IntStream.range(0, 100_000).mapToObj(at -> row(at % 100)).toList();
        LoadCommit.commit(
                store.warehouse,
                load.plan(),
                1,
                List.of(Stores.write(load, 0, 300_000, 1000, rows)));

        assertThat(store.table.snapshot().files())
                .hasSize(100)
                .allMatch(file -> file.rows() == 1000);
        assertThat(rowsOf(store, "p422")).hasSize(1000).containsOnly("42");
    }
}
