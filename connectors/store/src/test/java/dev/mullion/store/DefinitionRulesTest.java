package dev.mullion.store;

import static dev.mullion.store.Stores.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableProperties;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DefinitionRulesTest {
    private static final ColumnDefinition A = column("a", SqlType.INT, null);
    private static final ColumnDefinition B = column("b", SqlType.DATE, null);
    private static final ColumnDefinition SUM = column("v", SqlType.INT, AggregateWord.SUM);

    private static TableDefinition.Builder table(ColumnDefinition... columns) {
        return TableDefinition.builder(List.of(columns));
    }

    private static void refused(Supplier<?> attempt, String message) {
        assertThatThrownBy(attempt::get)
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    private static Supplier<IndexDefinition> rollup(TableDefinition table, String... columns) {
        return () -> IndexDefinition.rollup(table, "r", List.of(columns), List.of());
    }

    private static Supplier<IndexDefinition> view(TableDefinition table, IndexColumn aggregate) {
        return () ->
                IndexDefinition.view(
                        table,
                        "m",
                        List.of(IndexColumn.of("a", A, null), aggregate),
                        1,
                        true,
                        null,
                        List.of(),
                        "",
                        ZoneOffset.UTC);
    }

    @Test
    void anAggregationWordMakesAnAggregateTable() {
        TableDefinition table = table(A, B, SUM).build();

        assertThat(table.model()).isEqualTo(TableModel.AGGREGATE);
        assertThat(table.key()).containsExactly("a", "b");
    }

    @Test
    void wordsMustSuitTheModelAndTheType() {
        refused(table(A, SUM, B)::build, "'b' of an AGGREGATE table should specify aggregate type");
        refused(table(SUM)::build, "must be a key column");
        refused(
                table(A, SUM).key(TableModel.UNIQUE, List.of("a"))::build,
                "UNIQUE table's column 'v' should not specify");
        refused(
                table(SUM).key(TableModel.AGGREGATE, List.of("v"))::build,
                "key column 'v' should not specify");
        refused(
                table(A, B.withAggregation(AggregateWord.SUM))::build,
                "SUM is not compatible with the type date");
        refused(
                table(A, column("v", SqlType.HLL, AggregateWord.BITMAP_UNION))::build,
                "not compatible with the type hll");
        refused(
                table(A, B.notNull().withAggregation(AggregateWord.REPLACE_IF_NOT_NULL))::build,
                "must be nullable");
        refused(
                table(column("v", SqlType.BITMAP, null)).duplicateKey(List.of("v"))::build,
                "cannot be a bitmap");
    }

    @Test
    void placingColumnsMustSuitTheirRole() {
        refused(
                table(A, SUM).distribution(Distribution.hash(List.of("v"), 2))::build,
                "Distribution column 'v' is not a key column");
        refused(
                table(A, SUM).partitioning(Partitioning.range(List.of("v")))::build,
                "Partition column 'v' is not a key column");
        refused(
                table(column("s", SqlType.STRING, null))
                                .partitioning(Partitioning.range(List.of("s")))
                        ::build,
                "cannot be a range partition key");
        refused(
                table(A).partitioning(Partitioning.autoRange("a", Partitioning.Unit.DAY))::build,
                "Use a DATE or DATETIME column");
    }

    @Test
    void aSequenceColumnOrdersAUniqueTable() {
        Map<String, String> sequence = Map.of(TableProperties.SEQUENCE_COLUMN, "s");

        refused(
                table(A, column("s", SqlType.INT, null)).properties(sequence)::build,
                "only for UNIQUE tables");
        refused(
                table(A).key(TableModel.UNIQUE, List.of("a")).properties(sequence)::build,
                "Unknown column 's'");
        refused(
                table(A, column("s", SqlType.DOUBLE, null))
                                .key(TableModel.UNIQUE, List.of("a"))
                                .properties(sequence)
                        ::build,
                "not a double");
    }

    @Test
    void indexesHoldOnlyWhatLoadsCanKeepRight() {
        TableDefinition aggregate =
                table(A, B, SUM, column("last", SqlType.INT, AggregateWord.REPLACE)).build();
        TableDefinition unique = table(A, B).key(TableModel.UNIQUE, List.of("a", "b")).build();

        refused(rollup(aggregate, "v", "a"), "value should be after key");
        refused(rollup(aggregate, "v"), "no key column is found");
        refused(rollup(aggregate, "a", "nope"), "column 'nope' does not exist");
        refused(rollup(aggregate, "a", "A"), "duplicate column name");
        refused(rollup(aggregate, "a", "last"), "all keys if there is a REPLACE value");
        refused(rollup(unique, "b"), "all unique keys");
        refused(view(aggregate, IndexColumn.countOfRows("n")), "would count rows");
        refused(
                view(aggregate, IndexColumn.of("m", SUM, AggregateWord.MAX)),
                "'v' is a SUM column");
        refused(view(unique, IndexColumn.of("m", B, AggregateWord.MAX)), "must not have grouping");
    }
}
