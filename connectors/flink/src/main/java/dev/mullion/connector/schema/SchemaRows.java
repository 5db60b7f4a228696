package dev.mullion.connector.schema;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.LongColumnBuilder;
import dev.mullion.connector.ScanDescription;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.account.Login;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets a query read a table of {@code information_schema}. The rows are made while planning, and
 * travel with the job.
 */
final class SchemaRows implements Scannable {
    private final InformationSchema schema;
    private final SchemaTable table;
    private final List<String> names;

    SchemaRows(InformationSchema schema, SchemaTable table) {
        this.schema = schema;
        this.table = table;
        this.names = table.columns().stream().map(ColumnDefinition::name).toList();
    }

    @Override
    public List<ColumnDefinition> columns() {
        return table.columns();
    }

    @Override
    public Planned plan(ScanRequest request) {
        List<@Nullable Object[]> rows =
                schema.rows(
                        table.name(),
                        request.columns().stream().map(names::get).toList(),
                        wanted(request.filter()));
        Column[] columns = new Column[request.columns().size()];
        for (int at = 0; at < columns.length; at++) {
            ColumnBuilder column =
                    ColumnBuilder.of(columns().get(request.columns().get(at)).type().columnType());
            for (@Nullable Object[] row : rows) {
                append(column, row[at]);
            }
            columns[at] = column.build();
        }
        return new Planned(
                new Held(new Block(rows.size(), columns)),
                new ScanDescription.Function(
                        Login.INFORMATION_SCHEMA + "." + table.name(), rows.size()));
    }

    /** A tool asks about one table at a time, which must not cost a look at all the others. */
    private Predicate<TableName> wanted(Filter filter) {
        return name ->
                filter.mayMatch(
                        position ->
                                switch (names.get(position)) {
                                    case "TABLE_SCHEMA", "CONSTRAINT_SCHEMA" ->
                                            only(name.database());
                                    case "TABLE_NAME" -> only(name.name());
                                    default -> ColumnStatistics.UNKNOWN;
                                });
    }

    private static ColumnStatistics only(String text) {
        return ColumnStatistics.ofValue(1, text.getBytes(StandardCharsets.UTF_8));
    }

    private static void append(ColumnBuilder column, @Nullable Object value) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof BytesColumnBuilder text) {
            text.append(value.toString().getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof Instant time) {
            LocalDateTime local = LocalDateTime.ofInstant(time, ZoneId.systemDefault());
            ((LongColumnBuilder) column)
                    .append(TimeUnit.SECONDS.toMicros(local.toEpochSecond(ZoneOffset.UTC)));
        } else {
            ((LongColumnBuilder) column).append(((Number) value).longValue());
        }
    }

    /** One split, so that the rows keep their order. */
    private record Held(Block block) implements Scan, Split {
        @Override
        public long rows() {
            return block.rows();
        }

        @Override
        public List<Split> splits(int workers) {
            return List.of(this);
        }

        @Override
        public BlockReader open() {
            Iterator<Block> blocks = Blocks.cut(block).iterator();
            return () -> blocks.hasNext() ? blocks.next() : null;
        }
    }
}
