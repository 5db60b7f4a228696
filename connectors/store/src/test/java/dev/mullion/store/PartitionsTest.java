package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.table;
import static dev.mullion.store.TestWarehouse.below;
import static dev.mullion.store.TestWarehouse.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.partition.PartitionSpec;
import dev.mullion.store.partition.PartitionSpec.Value;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
    }

    @Test
    void droppingLeavesAHoleThatOnlyAFittingRangeFills() {
        store.create(ranged(SqlType.INT), below("a", "10"), below("b", "20"), below("c", "30"));
        store.partitions().drop(List.of("B"), false, false);
        assertThatThrownBy(() -> store.insert(15)).hasMessageContaining("partition");
        assertThatThrownBy(() -> add(below("d", "25")))
                .hasMessageContaining("'d' VALUES [('10'), ('25')) is intersected with range 'c'");
        add(below("d", "17"));
        add(new PartitionSpec.LessThan("z", List.of(Value.MAXVALUE)));

        assertThat(store.layout())
                .containsExactly(
                        "a [('-2147483648'), ('10'))",
                        "d [('10'), ('17'))",
                        "c [('20'), ('30'))",
                        "z [('30'), (MAXVALUE))");
        assertThatThrownBy(() -> add(below("y", "99")))
                .hasMessageContaining("is intersected with range 'z'");
        assertThatThrownBy(() -> add(range("A", "17", "18")))
                .hasMessageContaining("Duplicated named partition 'A'");
        assertThatThrownBy(() -> add(range("e", "19", "19")))
                .hasMessageContaining("lower values must be smaller");
        assertThatThrownBy(() -> add(below("e", "x"))).hasMessageContaining("'x' is not a number");
        assertThatThrownBy(() -> add(below("e", "1", "2")))
                .hasMessageContaining("2 values for the 1 partition columns");
        assertThatThrownBy(() -> add(in("e", "1"))).hasMessageContaining("partitioned by RANGE");
    }

    @Test
    void boundsOfSeveralColumnsCompareAsTuples() {
        store.create(
                table(SqlType.DATE, SqlType.TINYINT)
                        .partitioning(Partitioning.range(List.of("a", "b"))),
                below("x", "2031-01-01", "5"),
                below("y", "2031-02-01"));

        assertThat(store.layout())
                .containsExactly(
                        "x [('0000-01-01', '-128'), ('2031-01-01', '5'))",
                        "y [('2031-01-01', '5'), ('2031-02-01', '-128'))");
        assertThat(store.partitions().list().get(1).range())
                .isEqualTo(
                        "[types: [DATEV2, TINYINT]; keys: [2031-01-01, 5]; ..types: [DATEV2, TINYINT]; keys: [2031-02-01, -128]; )");
    }

    @ParameterizedTest
    @CsvSource({
        "2031-01-30, 2031-02-04, 2, day, p_20310130 p_20310201 p_20310203, 2031-02-03",
        "2031-01-01, 2031-01-14, 1, WEEK, p_2031_01 p_2031_02 p_2031_03, 2031-01-13",
        "2031-01-15, 2031-03-10, 1, MONTH, p_203101 p_203102 p_203103, 2031-03-01",
        "2030-06-01, 2033-01-01, 2, YEAR, p_2030 p_2032, 2032-01-01",
        "2030-06-01, 2033-01-01, 9223372036854775807, YEAR, p_2030, 2030-06-01",
        "-30, 50, 30, , p_-30_0 p_0_30 p_30_50, 30"
    })
    void aBatchIsNamedByItsLowerBoundsAndCutAtItsEnd(
            String from, String to, long step, String unit, String names, String lastLower) {
        store.create(
                ranged(unit == null ? SqlType.INT : SqlType.DATE),
                new PartitionSpec.Batch(from, to, step, unit));

        assertThat(String.join(" ", store.names())).isEqualTo(names);
        assertThat(store.layout())
                .last()
                .asString()
                .endsWith("[('%s'), ('%s'))".formatted(lastLower, to));
    }

    @Test
    void aHugeBatchIsRefusedAtOnce() {
        store.create(ranged(SqlType.BIGINT));

        assertThatThrownBy(
                        () ->
                                add(
                                        new PartitionSpec.Batch(
                                                "-9000000000000000000",
                                                "9000000000000000000",
                                                1,
                                                null)))
                .hasMessageContaining("the limit is 4096");
        assertThat(store.names()).isEmpty();
    }

    @Test
    void aListedValueHasOnePartitionAndIsNotInTheCatchAll() {
        store.create(
                table(SqlType.INT).partitioning(Partitioning.list(List.of("a"))),
                in("low", "1", "02"),
                in("rest"));
        TestWarehouse.insert(store.warehouse, List.of(row(2), row(5), row(9)));

        assertThatThrownBy(() -> add(in("two", "2")))
                .hasMessageContaining("is intersected with list 'low'");
        assertThatThrownBy(() -> add(in("more")))
                .hasMessageContaining("is intersected with list 'rest'");
        assertThatThrownBy(() -> add(in("five", "5")))
                .hasMessageContaining("lists [5], but partition 'rest' has rows");
        add(in("seven", "7"));
        store.partitions().drop(List.of("rest"), false, false);
        add(in("five", "5"));
        assertThatThrownBy(() -> store.partitions().recover("rest", OptionalLong.empty(), null))
                .hasMessageContaining("lists [5], but partition 'rest' has rows");
        assertThat(store.layout())
                .containsExactly("low IN ('1', '2')", "seven IN ('7')", "five IN ('5')");
    }

    @Test
    void renameAndTruncateTouchOnePartition() {
        store.create(ranged(SqlType.INT), below("a", "10"), below("b", "20"));
        TestWarehouse.insert(store.warehouse, List.of(row(1), row(11), row(12)));
        store.partitions().rename("b", "teens");
        store.partitions().truncate(List.of("a"));

        assertThat(store.read()).containsExactlyInAnyOrder("11", "12");
        assertThat(store.partitions().list())
                .extracting(info -> info.name() + info.rows())
                .containsExactly("a0", "teens2");
        assertThatThrownBy(() -> store.partitions().rename("a", "TEENS"))
                .hasMessageContaining("Duplicated");
        assertThatThrownBy(() -> store.partitions().drop(List.of("b"), false, false))
                .hasMessageContaining("Unknown partition 'b'");
    }

    @Test
    void oneOfManyPartitionsNeedsFewOfTheManifests() throws IOException {
        store.create(
                ranged(SqlType.INT).distribution(Distribution.random(1)),
                new PartitionSpec.Batch("0", "1200", 1, null));
        TestWarehouse.insert(
                store.warehouse, IntStream.range(0, 1200).mapToObj(Fixtures::row).toList());
        TableSnapshot cold = store.anotherProcess().table(T).snapshot();
        assertThat(cold.files(0, 0)).hasSize(1);
        for (Path file : store.onDisk("")) {
            if (file.getParent().endsWith("manifest")) {
                Files.delete(file);
            }
        }

        assertThat(cold.rowCount()).isEqualTo(1200);
        assertThatThrownBy(() -> cold.files(0, 1199)).hasMessageContaining("is missing or damaged");
    }

    private void add(PartitionSpec spec) {
        store.partitions().add(List.of(spec), false, null, Map.of());
    }

    private static PartitionSpec in(String name, String... listed) {
        return new PartitionSpec.In(
                name, Arrays.stream(listed).map(TestWarehouse::values).toList());
    }

    private static TableDefinition.Builder ranged(SqlType type) {
        return table(type).partitioning(Partitioning.range(List.of("a")));
    }
}
