package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.partition.PartitionColumns;
import dev.mullion.store.partition.PartitionSpec;
import dev.mullion.store.partition.PartitionSpec.Value;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A warehouse whose clock a test sets, and whose every step holds leases as a statement does. */
final class TestWarehouse {
    final Path root;
    final Warehouse warehouse;
    private volatile Instant now = Instant.now();
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

    TestWarehouse(Path root) {
        this.root = root;
        warehouse = anotherProcess();
    }

    static Map<String, String> properties(String text) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String pair : text.split(";", -1)) {
            if (!pair.isBlank()) {
                properties.put(
                        pair.substring(0, pair.indexOf('=')).strip(),
                        pair.substring(pair.indexOf('=') + 1));
            }
        }
        return properties;
    }

    static List<Value> values(String... texts) {
        return Arrays.stream(texts).map(Value::of).toList();
    }

    static PartitionSpec below(String name, String... upper) {
        return new PartitionSpec.LessThan(name, values(upper));
    }

    static PartitionSpec range(String name, String lower, String upper) {
        return new PartitionSpec.Fixed(name, values(lower), values(upper));
    }

    /** Runs the tasks at once, each on its own thread, and passes on the first failure. */
    static void race(List<Runnable> tasks) throws Exception {
        CyclicBarrier start = new CyclicBarrier(tasks.size());
        ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
        try {
            List<Callable<Object>> calls = new ArrayList<>();
            tasks.forEach(
                    task ->
                            calls.add(
                                    () -> {
                                        start.await();
                                        task.run();
                                        return task;
                                    }));
            for (Future<Object> done : threads.invokeAll(calls)) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** Shares nothing with {@link #warehouse} but the files and the clock. */
    Warehouse anotherProcess() {
        return Warehouse.open(root.toString(), clock);
    }

    void setTime(String instant) {
        now = Instant.parse(instant);
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    void create(TableDefinition.Builder table, PartitionSpec... partitions) {
        create(T, table, partitions);
    }

    void create(TableName name, TableDefinition.Builder table, PartitionSpec... partitions) {
        assertThat(
                        warehouse.createTable(
                                name,
                                Partitions.initial(warehouse, table.build(), List.of(partitions))))
                .isTrue();
    }

    void insert(Object... values) {
        insert(warehouse, List.of(row(values)));
    }

    static void insert(Warehouse into, List<List<Object>> rows) {
        var unused = LeaseScope.call(() -> Fixtures.insert(into, rows));
    }

    TableSnapshot snapshot() {
        return LeaseScope.call(warehouse.table(T)::snapshot);
    }

    List<String> read() {
        return LeaseScope.call(() -> rows(anotherProcess()));
    }

    Partitions partitions() {
        return new Partitions(warehouse, T);
    }

    List<String> names() {
        return snapshot().metadata().partitions().stream().map(Partition::name).toList();
    }

    /** Each partition as CREATE TABLE would list it, without the word VALUES. */
    List<String> layout() {
        PartitionColumns columns = new PartitionColumns(snapshot().definition());
        return snapshot().metadata().partitions().stream()
                .map(
                        partition ->
                                (partition.name()
                                                + " "
                                                + columns.clause(partition.bounds())
                                                        .replace("VALUES ", ""))
                                        .strip())
                .toList();
    }

    void round() {
        warehouse.upkeep().round(() -> false);
    }

    /** The files in the warehouse whose names end like this. */
    List<Path> onDisk(String ending) {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(ending))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
