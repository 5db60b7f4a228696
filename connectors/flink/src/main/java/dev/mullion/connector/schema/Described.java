package dev.mullion.connector.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.connector.schema.SchemaTable.Row;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;

/**
 * A table or view of any kind, as far as {@code information_schema} tells of it.
 *
 * @param type MySQL's word for the kind
 * @param stored null unless its rows are in the warehouse
 * @param view null unless it is a view
 */
record Described(
        TableName name,
        String type,
        List<ColumnDefinition> columns,
        String comment,
        @Nullable Stored stored,
        CatalogEntry.@Nullable View view) {
    /** MySQL has this one catalog. */
    static final String CATALOG = "def";

    record Stored(TableSnapshot snapshot, Partitions partitions) {}

    static Described of(Warehouse warehouse, TableName name, CatalogEntry entry) {
        if (entry instanceof CatalogEntry.StoredTable stored) {
            TableSnapshot snapshot = warehouse.table(stored.id()).snapshot();
            TableDefinition table = snapshot.definition();
            return new Described(
                    name,
                    "BASE TABLE",
                    table.columns(),
                    table.comment(),
                    new Stored(snapshot, new Partitions(warehouse, name)),
                    null);
        }
        if (entry instanceof CatalogEntry.View view) {
            return new Described(name, "VIEW", columns(view.properties()), "VIEW", null, view);
        }
        Map<String, String> properties = ((CatalogEntry.ConnectorTable) entry).properties();
        return new Described(
                name,
                "BASE TABLE",
                columns(properties),
                properties.getOrDefault("comment", ""),
                null,
                null);
    }

    static Described system(TableName name, List<ColumnDefinition> columns) {
        return new Described(name, "SYSTEM VIEW", columns, "", null, null);
    }

    /** A row that names it. */
    Row row() {
        return new Row()
                .with("TABLE_CATALOG", CATALOG)
                .with("TABLE_SCHEMA", name.database())
                .with("TABLE_NAME", name.name());
    }

    /** The columns that no two rows agree on. The key of a DUPLICATE table only sorts. */
    List<String> uniqueKey() {
        return stored == null || stored.snapshot.definition().model() == TableModel.DUPLICATE
                ? List.of()
                : stored.snapshot.definition().key();
    }

    String collation() {
        String declared = stored == null ? null : stored.snapshot.definition().collation();
        return Objects.requireNonNullElse(declared, FixedTables.DEFAULT_COLLATION);
    }

    /**
     * From the schema as Flink stored it. Planning each view instead would be slow, and can fail.
     */
    private static List<ColumnDefinition> columns(Map<String, String> properties) {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (String name = properties.get("schema.0.name");
                name != null;
                name = properties.get("schema." + columns.size() + ".name")) {
            String prefix = "schema." + columns.size() + ".";
            String type = properties.getOrDefault(prefix + "data-type", "");
            columns.add(
                    new ColumnDefinition(
                            name,
                            type(type),
                            !type.endsWith(" NOT NULL"),
                            null,
                            properties.getOrDefault(prefix + "comment", ""),
                            null,
                            null));
        }
        return columns;
    }

    /** A MySQL client gets an array, a map or a row as text. */
    private static SqlType type(String flinks) {
        try {
            LogicalType type = LogicalTypeParser.parse(flinks, Described.class.getClassLoader());
            return FlinkTypes.toSql(type);
        } catch (UserError | ValidationException notMySqls) {
            return SqlType.STRING;
        }
    }
}
