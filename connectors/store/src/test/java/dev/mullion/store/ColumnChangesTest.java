package dev.mullion.store;

import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Stores.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableProperties;
import dev.mullion.store.index.ColumnChanges;
import dev.mullion.store.load.Load;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.source.ReadBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnChangesTest {
    private static final Instant NOW = Instant.parse("2031-02-03T04:05:06Z");

    @TempDir Path directory;

    /** It has no hash distribution, so it is hashed on the key that it starts with. */
    private Stores unique() {
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(SqlType.INT, SqlType.INT, SqlType.INT, SqlType.INT)
                                .key(TableModel.UNIQUE, List.of("a", "b"))
                                .properties(Map.of(TableProperties.SEQUENCE_COLUMN, "d")));
        store.addRollup("r", "b", "a", "c");
        store.insert(row(1, 1, 10, 5), row(2, 2, 20, 5));
        return store;
    }

    private static void add(
            Stores store, ColumnDefinition column, boolean key, @Nullable Integer position) {
        store.alter(
                table ->
                        ColumnChanges.add(
                                table,
                                new ColumnChanges.Addition(column, key, position, null),
                                NOW,
                                ZoneOffset.UTC));
    }

    private static ColumnDefinition withDefault(
            SqlType type, @Nullable AggregateWord word, String text) {
        return column("x", type, word).withDefault(DefaultValue.literal(text));
    }

    @Test
    void oldRowsMergeUnderTheDefaultOfANewKey() throws IOException {
        Stores store = unique();
        Load earlier = store.begin();
        add(store, withDefault(SqlType.varchar(3), null, "m"), true, 0);
        store.insert(row("m", 1, 1, 11, 6), row("a", 1, 1, 12, 1));
        earlier.insert(List.of(row(2, 2, 21, 7)));

        for (int round = 0; round < 2; round++) {
            assertThat(store.rows()).containsExactly("a|1|1|12|1", "m|1|1|11|6", "m|2|2|21|7");
            assertThat(store.rows("r")).containsExactly("1|1|a|12", "1|1|m|11", "2|2|m|21");
            store.compact();
        }
    }

    @Test
    void oldRowsKeepTheTimeOfTheChange() {
        Stores store = unique();
        add(
                store,
                column("x", SqlType.datetime(0), null).withDefault(DefaultValue.CURRENT_TIMESTAMP),
                false,
                null);

        assertThat(store.rows())
                .containsExactly("1|1|10|5|2031-02-03 04:05:06", "2|2|20|5|2031-02-03 04:05:06");
        assertThat(store.inOrder(Reading.BASE, new Filter.IsNull(4))).isEmpty();
    }

    @Test
    void aColumnThatComesBackIsEmpty() {
        Stores store = unique();
        store.alter(table -> ColumnChanges.drop(table, "C"));
        add(store, column("c", SqlType.DATE, null), false, 2);

        assertThat(store.rows()).containsExactly("1|1|null|5", "2|2|null|5");
        assertThat(store.rows("r")).containsExactly("1|1", "2|2");
    }

    @Test
    void aRenamedSequenceColumnStillDecides() {
        Stores store = unique();
        store.alter(
                table ->
                        ColumnChanges.rename(
                                ColumnChanges.rename(table, "d", "version"), "a", "id"));
        store.insert(row(1, 1, 11, 4), row(2, 2, 21, 6));

        assertThat(store.rows("r")).containsExactly("1|1|10", "2|2|21");
        assertThat(store.table.snapshot().metadata().index("r").definition().visibleColumns())
                .extracting(IndexColumn::name)
                .containsExactly("b", "id", "c");
    }

    @Test
    void duplicatesThatLoseTheirFirstKeyStillCompact() throws IOException {
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(SqlType.INT, SqlType.INT)
                                .distribution(Distribution.random(1)));
        for (int load = 0; load < 2; load++) {
            Fixtures.insert(
                    store.warehouse,
                    IntStream.range(0, 20_000).mapToObj(at -> row(at, at * 7919 % 1000)).toList());
        }
        store.alter(table -> ColumnChanges.drop(table, "a"));
        List<String> before = store.rows();
        store.compact();

        assertThat(store.rows()).hasSize(40_000).isEqualTo(before);
    }

    @Test
    void rowsMergeAgainWithoutADroppedKey() throws IOException {
        List<ColumnDefinition> columns =
                List.of(
                        column("a", SqlType.INT, null),
                        column("b", SqlType.INT, null),
                        column("v", SqlType.INT, AggregateWord.SUM),
                        column("last", SqlType.INT, AggregateWord.REPLACE));
        Stores store =
                new Stores(
                        directory,
                        TableDefinition.builder(columns)
                                .distribution(Distribution.hash(List.of("b"), 1)));
        store.addRollup("r", "a", "b", "v");
        Fixtures.insert(
                store.warehouse,
                IntStream.range(0, 20_000).mapToObj(at -> row(at, at % 2, 1, 0)).toList());
        Load earlier = store.begin();
        assertThatThrownBy(() -> store.alter(old -> ColumnChanges.drop(old, "a")))
                .hasMessageContaining("which row replaces which");
        store.alter(old -> ColumnChanges.drop(ColumnChanges.drop(old, "last"), "a"));

        assertThat(store.rows()).containsExactly("0|10000", "1|10000");
        earlier.insert(List.of(row(1, 1, 1, 0), row(2, 0, 2, 0), row(3, 1, 4, 0)));
        store.insert(row(0, 8));
        assertThat(store.rows()).containsExactly("0|10010", "1|10005").isEqualTo(store.rows("r"));
        store.compact();
        assertThat(store.table.snapshot().rowCount()).isEqualTo(2);
    }

    @Test
    void changesThatWouldGiveWrongRowsAreRefused() {
        Stores store =
                new Stores(
                        directory,
                        TableDefinition.builder(
                                List.of(
                                        column("a", SqlType.INT, null),
                                        column("b", SqlType.INT, null),
                                        column("v", SqlType.INT, AggregateWord.SUM))));
        TableDefinition table = store.table.snapshot().definition();
        List<IndexColumn> sum =
                List.of(IndexColumn.of("s", table.storedColumn("v"), AggregateWord.SUM));
        store.beginIndex(
                        IndexDefinition.view(
                                table, "total", sum, 0, true, null, List.of(), "", ZoneOffset.UTC))
                .run();

        assertThatThrownBy(() -> store.alter(old -> ColumnChanges.drop(old, "b")))
                .hasMessageContaining("hashed into buckets");
        assertThatThrownBy(() -> store.alter(old -> ColumnChanges.rename(old, "v", "w")))
                .hasMessageContaining("'total' uses it");
        assertThatThrownBy(() -> store.alter(old -> ColumnChanges.rename(old, "a", "B")))
                .hasMessageContaining("Duplicate column");
        assertThatThrownBy(
                        () ->
                                add(
                                        store,
                                        withDefault(SqlType.INT, AggregateWord.SUM, "1"),
                                        false,
                                        null))
                .hasMessageContaining("must be zero");
        assertThatThrownBy(() -> add(store, column("x", SqlType.INT, AggregateWord.MAX), false, 1))
                .hasMessageContaining("cannot be column 2");
        assertThatThrownBy(() -> add(store, column("x", SqlType.INT, null).notNull(), false, null))
                .hasMessageContaining("needs a DEFAULT");
    }

    @Test
    void paimonReadsATableThatGrewColumnsAndPartitions() throws IOException {
        Stores store =
                new Stores(
                        directory,
                        Fixtures.table(SqlType.INT)
                                .partitioning(Partitioning.autoList(List.of("a"))));
        store.insert(row(1));
        add(store, column("x", SqlType.INT, null), false, null);
        store.insert(row(2, 7));

        FileStoreTable paimon =
                FileStoreTableFactory.create(LocalFileIO.create(), store.table.directory().path());
        ReadBuilder reader = paimon.newReadBuilder();
        List<String> found = new ArrayList<>();
        reader.newRead()
                .createReader(reader.newScan().plan())
                .forEachRemaining(
                        row ->
                                found.add(
                                        row.getInt(1)
                                                + "|"
                                                + row.getLong(2)
                                                + "|"
                                                + (row.isNullAt(3) ? "null" : row.getLong(3))));
        assertThat(found).containsExactlyInAnyOrder("0|1|null", "1|2|7");
    }
}
