package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.insert;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.rows;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.TableScan;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruningTest {
    private static final List<SqlType> TYPES = List.of(SqlType.BIGINT, SqlType.varchar(9));

    @TempDir Path directory;

    @Test
    void anEqualityOnTheBucketKeyReadsOneBucket() {
        Warehouse warehouse = create(Distribution.hash(List.of("a"), 8));
        insert(
                warehouse,
                LongStream.range(-50, 50).mapToObj(n -> row(n == 0 ? null : n, "x")).toList());

        for (Filter filter : List.of(compare(Filter.Operator.EQUAL, -7), new Filter.IsNull(0))) {
            TableScan scan = plan(warehouse, filter);
            assertThat(List.of(scan.bucketsRead(), scan.buckets())).containsExactly(1, 8);
            assertThat(rows(scan.scan(), TYPES))
                    .hasSizeLessThan(30)
                    .containsAnyOf("-7|x", "null|x");
        }
    }

    @Test
    void aRangeOnTheSortKeyReadsOneRowGroup() {
        Warehouse warehouse = create(Distribution.random(1));
        int count = 2 * ParquetWriter.GROUP_ROWS + 5;
        insert(warehouse, LongStream.range(0, count).mapToObj(n -> row(count - n, "x")).toList());

        assertThat(rows(plan(warehouse, compare(Filter.Operator.GREATER, count - 2)).scan(), TYPES))
                .hasSize(5);
        assertThat(plan(warehouse, compare(Filter.Operator.LESS, 1)).scan().rows()).isZero();
        assertThat(plan(warehouse, Filter.none()).scan().splits(2)).hasSize(3);
        assertThat(rows(warehouse)).hasSize(count).doesNotHaveDuplicates();
    }

    @Test
    void noRandomFilterLosesAMatchingRow() {
        Random random = new Random(11);
        Warehouse warehouse = create(Distribution.hash(List.of("a", "b"), 5));
        List<List<Object>> all = new ArrayList<>();
        for (int load = 0; load < 12; load++) {
            List<List<Object>> batch =
                    Stream.generate(() -> row(value(random, 0), value(random, 1)))
                            .limit(4)
                            .toList();
            insert(warehouse, batch);
            all.addAll(batch);
        }
        Warehouse reopened = Warehouse.open(directory.toString());
        int pruned = 0;
        for (int round = 0; round < 300; round++) {
            Filter filter = filter(random, 2);
            List<String> read = rows(plan(reopened, filter).scan(), TYPES);
            all.stream()
                    .filter(row -> matches(filter, row))
                    .forEach(
                            row ->
                                    assertThat(read)
                                            .as("%s", filter)
                                            .contains(row.get(0) + "|" + row.get(1)));
            pruned += read.size() < all.size() ? 1 : 0;
        }
        assertThat(pruned).isGreaterThan(150);
    }

    private static Object value(Random random, int column) {
        long number = random.nextInt(7) - 3L;
        return random.nextInt(6) == 0 ? null : column == 0 ? (Object) number : "é" + number;
    }

    private static Filter filter(Random random, int depth) {
        if (depth > 0 && random.nextInt(4) > 0) {
            List<Filter> parts = List.of(filter(random, depth - 1), filter(random, depth - 1));
            return random.nextBoolean() ? new Filter.And(parts) : new Filter.Or(parts);
        }
        int column = random.nextInt(2);
        Object value = value(random, column);
        if (value == null) {
            return random.nextBoolean() ? new Filter.IsNull(column) : new Filter.IsNotNull(column);
        }
        Filter.Operator operator =
                random.nextBoolean()
                        ? Filter.Operator.EQUAL
                        : List.of(Filter.Operator.values()).get(random.nextInt(5));
        return new Filter.Comparison(column, operator, scalar(value));
    }

    private static boolean matches(Filter filter, List<Object> row) {
        if (filter instanceof Filter.And and) {
            return and.parts().stream().allMatch(part -> matches(part, row));
        } else if (filter instanceof Filter.Or or) {
            return or.parts().stream().anyMatch(part -> matches(part, row));
        } else if (filter instanceof Filter.IsNull test) {
            return row.get(test.column()) == null;
        } else if (filter instanceof Filter.IsNotNull test) {
            return row.get(test.column()) != null;
        }
        Filter.Comparison test = (Filter.Comparison) filter;
        if (row.get(test.column()) == null) {
            return false;
        }
        int order = Scalars.compare(scalar(row.get(test.column())), test.value());
        return switch (test.operator()) {
            case EQUAL -> order == 0;
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
        };
    }

    private static Object scalar(Object value) {
        return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
    }

    private static Filter compare(Filter.Operator operator, long value) {
        return new Filter.Comparison(0, operator, value);
    }

    private Warehouse create(Distribution distribution) {
        Warehouse warehouse = Warehouse.open(directory.toString());
        warehouse.createTable(
                T, table(TYPES.toArray(SqlType[]::new)).distribution(distribution).build());
        return warehouse;
    }

    private static TableScan plan(Warehouse warehouse, Filter filter) {
        return TableScan.plan(warehouse.table(T).snapshot(), ScanRequest.all(2).withFilter(filter));
    }
}
