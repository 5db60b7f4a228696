package dev.mullion.sql.statement.definition;

import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.partition.PartitionColumns;
import dev.mullion.store.table.TableMetadata;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a definition as the CREATE TABLE that {@link TableReader} reads back to the same. */
public final class TableWriter {
    private TableWriter() {}

    public static String createTable(String name, TableMetadata metadata) {
        TableDefinition table = metadata.definition();
        StringJoiner sql = new StringJoiner("\n");
        sql.add("CREATE TABLE " + Names.quote(name) + " (");
        sql.add(
                table.columns().stream()
                        .map(TableWriter::column)
                        .collect(Collectors.joining(",\n")));
        sql.add(
                ") ENGINE=OLAP"
                        + (table.collation() == null ? "" : " COLLATE=" + table.collation()));
        if (!table.key().isEmpty()) {
            sql.add(table.model() + " KEY" + list(table.key()));
        }
        if (!table.comment().isEmpty()) {
            sql.add("COMMENT " + SqlStrings.quote(table.comment()));
        }
        if (table.partitioning().partitioned()) {
            sql.add(partitioning(table.partitioning()));
            sql.add(partitions(metadata));
        }
        sql.add(distribution(table.distribution()));
        return sql + rollups(metadata) + properties(table.properties());
    }

    /** The PROPERTIES clause on lines of its own, or nothing. */
    public static String properties(Map<String, String> properties) {
        StringJoiner clause = new StringJoiner(",\n", "\nPROPERTIES (\n", "\n)").setEmptyValue("");
        properties.forEach(
                (key, value) -> clause.add("  " + doubleQuoted(key) + " = " + doubleQuoted(value)));
        return clause.toString();
    }

    public static String list(List<String> names) {
        return names.stream().map(Names::quote).collect(Collectors.joining(", ", "(", ")"));
    }

    /** The default as DESC shows it. */
    public static @Nullable String defaultText(ColumnDefinition column) {
        DefaultValue value = column.defaultValue();
        if (value == null) {
            return null;
        }
        return value.kind() == DefaultValue.Kind.LITERAL ? value.text() : value.kind().name();
    }

    private static String partitioning(Partitioning partitioning) {
        Partitioning.Unit unit = partitioning.unit();
        return (partitioning.auto() ? "AUTO " : "")
                + "PARTITION BY "
                + partitioning.kind()
                + (unit == null
                        ? list(partitioning.columns())
                        : "(date_trunc(%s, '%s'))"
                                .formatted(
                                        Names.quote(partitioning.columns().get(0)),
                                        Names.fold(unit.name())));
    }

    private static String partitions(TableMetadata table) {
        Distribution usual = table.definition().distribution();
        PartitionColumns values = new PartitionColumns(table.definition());
        StringJoiner partitions = new StringJoiner(",\n", "(\n", "\n)").setEmptyValue("()");
        for (TableMetadata.Partition partition : table.partitions()) {
            String line =
                    "  PARTITION "
                            + Names.quote(partition.name())
                            + " "
                            + values.clause(partition.bounds());
            partitions.add(
                    line.stripTrailing()
                            + (partition.buckets() == usual.buckets()
                                    ? ""
                                    : " "
                                            + distribution(
                                                    Distribution.hash(
                                                            usual.columns(),
                                                            partition.buckets()))));
        }
        return partitions.toString();
    }

    private static String distribution(Distribution distribution) {
        return "DISTRIBUTED BY "
                + (distribution.hashed() ? "HASH" + list(distribution.columns()) : "RANDOM")
                + " BUCKETS "
                + (distribution.auto() ? "AUTO" : String.valueOf(distribution.buckets()));
    }

    private static String rollups(TableMetadata table) {
        StringJoiner clause = new StringJoiner(",\n", "\nROLLUP (\n", "\n)").setEmptyValue("");
        for (TableMetadata.Index index : table.indexes()) {
            IndexDefinition rollup = index.definition();
            if (rollup.kind() == IndexDefinition.Kind.ROLLUP) {
                List<String> columns =
                        rollup.visibleColumns().stream().map(IndexColumn::name).toList();
                List<String> key =
                        rollup.groups() ? List.of() : columns.subList(0, rollup.keyLength());
                clause.add(
                        "  "
                                + Names.quote(rollup.name())
                                + " "
                                + list(columns)
                                + (key.isEmpty() ? "" : " DUPLICATE KEY" + list(key)));
            }
        }
        return clause.toString();
    }

    public static String column(ColumnDefinition column) {
        DefaultValue value = column.defaultValue();
        return "  "
                + Names.quote(column.name())
                + " "
                + column.declaredType()
                + (column.collation() == null ? "" : " COLLATE " + column.collation())
                + (column.aggregation() == null ? "" : " " + column.aggregation())
                + (column.nullable() ? " NULL" : " NOT NULL")
                + (value == null
                        ? ""
                        : " DEFAULT "
                                + (value.kind() == DefaultValue.Kind.LITERAL
                                        ? SqlStrings.quote(value.text())
                                        : value.kind()))
                + (column.comment().isEmpty()
                        ? ""
                        : " COMMENT " + SqlStrings.quote(column.comment()));
    }

    /** Doris prints properties so, and scripts look for them that way. */
    private static String doubleQuoted(String text) {
        return SqlStrings.quote(text, '"');
    }
}
