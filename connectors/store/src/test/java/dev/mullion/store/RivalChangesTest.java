package dev.mullion.store;

import static dev.mullion.store.Fixtures.OVERWRITE;
import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.load.Load;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.TableMetadata;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** UPDATE, DELETE and index builds, with other commits between their read and their own commit. */
class RivalChangesTest {
    @TempDir Path directory;

    private Stores filled(TableModel model) {
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(SqlType.INT, SqlType.INT)
                                .key(model, List.of("a"))
                                .distribution(Distribution.hash(List.of("a"), 1)));
        store.insert(row(1, 10), row(2, 20));
        store.insert(row(3, 30));
        return store;
    }

    private static Load update(Stores store) {
        return Load.changing(store.warehouse, T, store.table.snapshot(), STRICT);
    }

    @Test
    void anUpdateComesBeforeALoadThatOvertookIt() throws IOException {
        Stores store = filled(TableModel.UNIQUE);
        Load update = update(store);
        store.compact();
        store.insert(row(1, 99));
        update.insert(List.of(row(1, 11), row(2, 21)));

        assertThat(store.rows()).containsExactly("1|99", "2|21", "3|30");
    }

    @ParameterizedTest
    @CsvSource({"update", "truncate", "compaction across", "rollup"})
    void anUpdateConflicts(String rival) throws IOException {
        Stores store = filled(TableModel.UNIQUE);
        Load update = update(store);
        switch (rival) {
            case "update" -> update(store).insert(List.of(row(1, 11)));
            case "truncate" -> store.table.truncate();
            case "rollup" -> store.addRollup("r", "a");
            default -> {
                Fixtures.insert(
                        store.warehouse,
                        STRICT.withColumns(List.of("a", TableDefinition.DELETE_SIGN)),
                        List.of(row(1, 1), row(2, 1), row(3, 1)));
                store.compact();
            }
        }
        List<String> before = store.rows();

        assertThatThrownBy(() -> update.insert(List.of(row(1, 12)))).isInstanceOf(Conflict.class);
        assertThat(store.rows()).isEqualTo(before);
    }

    @Test
    void ofTwoDeletesInABucketTheSecondConflicts() throws IOException {
        Stores store = filled(TableModel.DUPLICATE);
        Deletion first = store.beginDelete("1|10"::equals);
        Deletion second = store.beginDelete("2|20"::equals);
        store.compact();
        first.run();

        assertThatThrownBy(second::run).isInstanceOf(Conflict.class);
        assertThat(store.rows()).containsExactly("2|20", "3|30");
    }

    @Test
    void aCompactionDoesNotStopAnOverwriteThatReadTheTable() throws IOException {
        Stores store = filled(TableModel.DUPLICATE);
        Load rewrite = Load.rewriting(store.warehouse, T, store.table.snapshot(), OVERWRITE);
        store.compact();
        rewrite.insert(List.of(row(4, 40)));

        assertThat(store.rows()).containsExactly("4|40");
    }

    @Test
    void aBackFillDoesNotReviveOverwrittenRows() {
        Stores store = filled(TableModel.DUPLICATE);
        Load overwrite = Load.into(store.warehouse, T, OVERWRITE);
        try (Rebuild build = store.beginIndex(store.rollup("r", "b"))) {
            overwrite.insert(List.of(row(4, 40)));
            assertThatThrownBy(() -> store.rows("r")).hasMessageContaining("does not exist");
            build.run();
        }

        assertThat(store.rows("r")).containsExactly("40");
    }

    @Test
    void aBackFillDoesNotReviveRowsWhoseTombstonesWereTruncated() throws IOException {
        Stores store = filled(TableModel.UNIQUE);
        try (Rebuild build = store.beginIndex(store.rollup("r", "a"))) {
            Load.deleting(store.warehouse, T, store.table.snapshot(), STRICT)
                    .insert(List.of(row(1), row(2), row(3)));
            store.compact(store.table.snapshot().files(TableMetadata.BASE_ID), true);
            assertThat(store.table.snapshot().files(TableMetadata.BASE_ID)).isEmpty();
            store.table.truncate();
            build.run();
        }
        assertThat(store.rows("r")).isEmpty();
    }

    @Test
    void aBuildEndsWhileLoadsAndCompactionsNeverPause() throws Exception {
        Stores store = filled(TableModel.UNIQUE);
        store.warehouse.setProperties(T, Map.of("disable_auto_compaction", "false"));
        AtomicBoolean built = new AtomicBoolean();
        CountDownLatch busy = new CountDownLatch(10);
        CompletableFuture<Void> loads =
                CompletableFuture.runAsync(
                        () -> {
                            for (int value = 0; !built.get(); value++) {
                                store.insert(row(value % 7, value));
                                busy.countDown();
                            }
                        });
        try {
            assertThat(busy.await(1, TimeUnit.MINUTES)).isTrue();
            for (String name : List.of("r", "s", "u")) {
                store.addRollup(name, "a", "b");
            }
        } finally {
            built.set(true);
        }
        loads.get();

        assertThat(store.rows())
                .hasSize(7)
                .isEqualTo(store.rows("r"))
                .isEqualTo(store.rows("s"))
                .isEqualTo(store.rows("u"));
    }

    @Test
    void aBuildThatIsGivenUpLeavesNothing() {
        Stores store = filled(TableModel.DUPLICATE);
        Rebuild build = store.beginIndex(store.rollup("r", "b"));
        Load load = store.begin();
        store.insert(row(4, 40));
        build.close();
        load.insert(List.of(row(5, 50)));

        assertThat(store.table.snapshot().metadata().indexing().all()).hasSize(1);
        assertThat(store.table.snapshot().files())
                .hasSize(4)
                .allMatch(file -> file.bucket().index() == TableMetadata.BASE_ID);
    }

    @Test
    void aNewBuildOvertakesOneThatWasKilled() {
        Stores store = filled(TableModel.DUPLICATE);
        try (Rebuild stalled = store.beginIndex(store.rollup("r", "a"))) {
            store.addRollup("R", "b");
            assertThatThrownBy(stalled::run).hasMessageContaining("while it was being built");
        }

        assertThat(store.rows("r")).containsExactly("10", "20", "30");
        assertThatThrownBy(() -> store.addRollup("r", "a")).hasMessageContaining("already exists");
    }
}
