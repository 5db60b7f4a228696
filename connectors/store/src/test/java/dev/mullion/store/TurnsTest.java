package dev.mullion.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TurnsTest {
    @TempDir Path root;

    @Test
    void aSlowCommitGetsThroughAStreamOfQuickOnes() throws Exception {
        TestWarehouse store = new TestWarehouse(root);
        TableName name = new TableName(Warehouse.DEFAULT_DATABASE, "t");
        store.warehouse.createTable(
                name,
                TableDefinition.builder(List.of(ColumnDefinition.of("k", SqlType.INT))).build());
        Table slow = store.warehouse.table(name);
        Table quick = store.anotherProcess().table(name);
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger attempts = new AtomicInteger();
        Function<TableSnapshot, Optional<Table.Change>> slowly =
                head -> {
                    assertThat(attempts.incrementAndGet()).isLessThan(10);
                    LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                    TableDefinition commented =
                            head.definition().toBuilder().comment("slow").build();
                    return Optional.of(
                            Table.Change.of(
                                    head.metadata().withDefinition(commented), head.ledger()));
                };

        TestWarehouse.race(
                List.of(
                        () -> {
                            while (!done.get()) {
                                quick.truncate();
                            }
                        },
                        () -> {
                            try {
                                slow.commit(slowly);
                            } finally {
                                done.set(true);
                            }
                        }));

        assertThat(quick.snapshot().definition().comment()).isEqualTo("slow");
    }
}
