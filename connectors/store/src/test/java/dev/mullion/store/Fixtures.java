package dev.mullion.store;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadResult;
import dev.mullion.store.load.ValueText;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Short ways to fill a table and to read it back as text. */
final class Fixtures {
    static final TableName T = new TableName(Warehouse.DEFAULT_DATABASE, "t");
    static final LoadOptions STRICT = LoadOptions.strict(ZoneOffset.UTC);
    static final LoadOptions OVERWRITE = new LoadOptions(List.of(), true, 0, ZoneOffset.UTC);

    private Fixtures() {}

    /** A table whose columns are named a, b, c and so on. */
    static TableDefinition.Builder table(SqlType... types) {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (SqlType type : types) {
            columns.add(ColumnDefinition.of(Character.toString('a' + columns.size()), type));
        }
        return TableDefinition.builder(columns);
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static LoadResult insert(Warehouse warehouse, List<List<Object>> rows) {
        return insert(warehouse, STRICT, rows);
    }

    static LoadResult insert(Warehouse warehouse, LoadOptions options, List<List<Object>> rows) {
        try (Load load = Load.into(warehouse, T, options)) {
            return load.insert(rows);
        }
    }

    static List<String> rows(Warehouse warehouse) {
        return rows(warehouse.table(T).snapshot());
    }

    static List<String> rows(TableSnapshot snapshot) {
        List<SqlType> types =
                snapshot.definition().columns().stream().map(ColumnDefinition::type).toList();
        return rows(TableScan.plan(snapshot, ScanRequest.all(types.size())).scan(), types);
    }

    /** Each row as its values joined by a bar. */
    static List<String> rows(Scan scan, List<SqlType> types) {
        List<String> rows = new ArrayList<>();
        for (Split split : scan.splits(3)) {
            try (BlockReader reader = split.open()) {
                for (Block block = reader.next(); block != null; block = reader.next()) {
                    for (int row = 0; row < block.rows(); row++) {
                        rows.add(text(block, row, types));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return rows;
    }

    private static String text(Block block, int row, List<SqlType> types) {
        StringJoiner text = new StringJoiner("|");
        for (int index = 0; index < types.size(); index++) {
            text.add(
                    block.column(index).isNull(row)
                            ? "null"
                            : ValueText.of(block.column(index), row, types.get(index)));
        }
        return text.toString();
    }
}
