package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.table;
import static dev.mullion.store.TestWarehouse.below;
import static dev.mullion.store.TestWarehouse.properties;
import static dev.mullion.store.TestWarehouse.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.TableMetadata;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColocationTest {
    private static final TableName U = new TableName("default", "u");
    private static final TableName ELSEWHERE = new TableName("other", "t");

    private TestWarehouse store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = new TestWarehouse(directory);
    }

    @Test
    void aMisfitIsRefusedByItsDifference() {
        store.create(hashed(8, "colocate_with=g", SqlType.INT, SqlType.varchar(5)));

        refused(
                hashed(4, "colocate_with=g", SqlType.INT, SqlType.varchar(5)),
                "same bucket num: 4 should be 8");
        refused(
                hashed(8, "colocate_with=G", SqlType.INT),
                "columns size must be same: 1 bucket columns should be 2");
        refused(
                hashed(8, "colocate_with=g", SqlType.BIGINT, SqlType.varchar(5)),
                "[bigint, varchar(5)] should be [int, varchar(5)]");
        refused(
                hashed(8, "colocate_with=g;replication_num=3", SqlType.INT, SqlType.varchar(5)),
                "same replication allocation");
        refused(
                table(SqlType.INT).properties(properties("colocate_with=h")),
                "RANDOM cannot be colocated");
        store.create(
                U,
                hashed(
                        8,
                        "colocate_with=g;replication_allocation=tag.location.default:1",
                        SqlType.INT,
                        SqlType.varchar(9)));
        assertThat(together(T, U)).isTrue();
        assertThat(store.onDisk("snapshot-1")).hasSize(2);
    }

    @Test
    void tablesMoveAndLeave() {
        store.create(hashed(2, "colocate_with=g", SqlType.INT));
        store.create(U, hashed(2, "", SqlType.INT));
        assertThat(together(T, U)).isFalse();
        store.warehouse.setProperties(U, properties("colocate_with=h"));
        assertThat(groups()).containsExactly("g[t]", "h[u]");
        store.warehouse.setProperties(T, properties("colocate_with=h"));
        assertThat(together(T, U)).isTrue();
        assertThatThrownBy(() -> store.warehouse.setProperties(T, properties("replication_num=2")))
                .hasMessageContaining("replicas");
        store.warehouse.setProperties(U, properties("colocate_with="));

        assertThat(groups()).containsExactly("h[t]");
        assertThat(together(T, U)).isFalse();
        store.create(new TableName("default", "v"), hashed(3, "colocate_with=g", SqlType.INT));
    }

    @Test
    void onlyAGlobalGroupSpansDatabases() {
        store.warehouse.createDatabase("other");
        store.create(hashed(2, "colocate_with=g", SqlType.INT));
        store.create(ELSEWHERE, hashed(2, "colocate_with=g", SqlType.INT));
        assertThat(together(T, ELSEWHERE)).isFalse();
        store.warehouse.rename(List.of(new Warehouse.Renaming(ELSEWHERE, U)));
        assertThat(together(T, U)).isTrue();

        store.create(ELSEWHERE, hashed(2, "colocate_with=__global__g", SqlType.INT));
        store.warehouse.setProperties(T, properties("colocate_with=__global__g"));
        assertThat(together(T, ELSEWHERE)).isTrue();
    }

    @Test
    void everyPartitionHasTheGroupsBuckets() {
        store.create(hashed(2, "", SqlType.INT).partitioning(Partitioning.range(List.of("a"))));
        Runnable addOdd =
                () ->
                        store.partitions()
                                .add(
                                        List.of(below("odd", "1")),
                                        false,
                                        Distribution.hash(List.of("A"), 7),
                                        Map.of());
        addOdd.run();
        assertThatThrownBy(() -> store.warehouse.setProperties(T, properties("colocate_with=g")))
                .hasMessageContaining("7 should be 2 in partition 'odd'");
        store.partitions().drop(List.of("odd"), false, false);
        store.warehouse.setProperties(T, properties("colocate_with=g"));

        assertThatThrownBy(addOdd::run).hasMessageContaining("7 should be 2 in group 'g'");
        assertThatThrownBy(() -> store.partitions().recover("odd", OptionalLong.empty(), null))
                .hasMessageContaining("7 should be 2");
        assertThatThrownBy(
                        () ->
                                store.warehouse.setProperties(
                                        T,
                                        properties(
                                                "dynamic_partition.enable=false;dynamic_partition.time_unit=DAY;dynamic_partition.end=1;dynamic_partition.prefix=p;dynamic_partition.buckets=3")))
                .hasMessageContaining(
                        "Dynamic partition buckets must equal the distribution buckets");
    }

    @Test
    void aRecoveredTableRejoinsOnlyIfItStillFits() {
        store.create(hashed(2, "colocate_with=g", SqlType.INT));
        store.warehouse.drop(T);
        assertThat(store.warehouse.recycleBin().recoverTable(T, OptionalLong.empty(), null))
                .isEmpty();
        assertThat(groups()).containsExactly("g[t]");

        store.warehouse.drop(T);
        store.create(U, hashed(3, "colocate_with=g", SqlType.INT));

        assertThat(store.warehouse.recycleBin().recoverTable(T, OptionalLong.empty(), null))
                .singleElement()
                .asString()
                .contains("has left", "2 should be 3");
        assertThat(groups()).containsExactly("g[u]");
    }

    @Test
    void aKilledCreateBindsItsGroupOnlyBriefly() {
        store.warehouse.stageTable(
                T, TableMetadata.initial(hashed(2, "colocate_with=g", SqlType.INT).build()));
        refused(hashed(3, "colocate_with=g", SqlType.INT), "3 should be 2");
        store.pass(Duration.ofMinutes(2));
        store.create(U, hashed(3, "colocate_with=g", SqlType.INT));

        assertThat(groups()).containsExactly("g[u]");
    }

    @Test
    void ofUnlikeRivalsOneFoundsEachGroup() throws Exception {
        List<Runnable> rivals = new ArrayList<>();
        for (int rival = 1; rival <= 4; rival++) {
            int buckets = rival;
            Warehouse own = store.anotherProcess();
            rivals.add(
                    () ->
                            IntStream.range(0, 5)
                                    .forEach(
                                            group -> {
                                                TableName name =
                                                        new TableName(
                                                                "default", "t" + buckets + group);
                                                own.createTable(
                                                        name,
                                                        hashed(buckets, "", SqlType.INT).build());
                                                try {
                                                    own.setProperties(
                                                            name,
                                                            properties("colocate_with=g" + group));
                                                } catch (UserError lost) {
                                                    assertThat(lost)
                                                            .hasMessageContaining(
                                                                    "same bucket num");
                                                }
                                            }));
        }
        race(rivals);

        assertThat(groups()).hasSize(5).allMatch(group -> !group.contains(","));
    }

    private void refused(TableDefinition.Builder table, String message) {
        assertThatThrownBy(() -> store.create(U, table))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    private boolean together(TableName one, TableName other) {
        Warehouse fresh = store.anotherProcess();
        Ledger.Membership left = fresh.table(one).snapshot().ledger().membership();
        Ledger.Membership right = fresh.table(other).snapshot().ledger().membership();
        return left != null
                && right != null
                && left.database() == right.database()
                && left.group().equals(right.group());
    }

    private List<String> groups() {
        return store.anotherProcess().colocation().groups().stream()
                .map(
                        group ->
                                group.name()
                                        + group.tables().values().stream()
                                                .map(TableName::name)
                                                .sorted()
                                                .toList())
                .toList();
    }

    private static TableDefinition.Builder hashed(int buckets, String properties, SqlType... key) {
        return table(key)
                .distribution(Distribution.hash(List.of("a", "b").subList(0, key.length), buckets))
                .properties(properties(properties));
    }
}
