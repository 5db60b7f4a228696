package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.Warehouse;
import dev.mullion.store.activity.Activity;
import dev.mullion.store.activity.Count;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Rivals;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The counts that stay at zero while all goes well: retries, conflicts and failures. */
class TroubleCountsTest {
    private Session session;
    private Table table;

    @BeforeEach
    void fill(@TempDir Path folder) {
        Warehouse warehouse = Warehouse.open(folder.toString());
        session = new Session(warehouse);
        session.execute("CREATE TABLE t (k INT) DISTRIBUTED BY HASH (k) BUCKETS 1");
        session.execute("INSERT INTO t VALUES (1)");
        session.execute("INSERT INTO t VALUES (2)");
        table = warehouse.table(new TableName("default", "t"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void aRivalCostsARetryAndThenAConflict() {
        TableSnapshot read = table.snapshot();
        List<DataFile.Bucket> buckets = List.of(read.files().get(0).bucket());
        Runnable loser =
                () ->
                        table.commit(
                                head -> {
                                    new Rivals(read.id())
                                            .checkStillAfter(read.metadata(), head, buckets);
                                    table.truncate();
                                    return Optional.of(
                                            Table.Change.of(head.metadata(), head.ledger()));
                                });

        Activity task = asTask(() -> assertThatThrownBy(loser::run).isInstanceOf(Conflict.class));

        assertThat(task.total(Count.COMMITS)).isOne();
        assertThat(task.total(Count.COMMIT_RETRIES)).isOne();
        assertThat(task.total(Count.COMMIT_CONFLICTS)).isOne();
    }

    @Test
    void aMissingFileFailsACompaction() {
        DataFile lost = table.snapshot().files().get(0);
        DataFile.delete(table.directory(), List.of(lost));

        Activity task =
                asTask(
                        () ->
                                assertThatThrownBy(() -> session.execute("ADMIN COMPACT TABLE t"))
                                        .hasMessageContaining(lost.name()));

        assertThat(task.total(Count.COMPACTION_FAILURES)).isOne();
        assertThat(task.total(Count.COMPACTION_MERGES)).isZero();
    }

    private static Activity asTask(Runnable work) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            Activity task = Activity.beginTask().orElseThrow();
                            work.run();
                            return task;
                        },
                        body -> new Thread(body).start())
                .join();
    }
}
