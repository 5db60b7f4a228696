package dev.mullion.sql.statement.definition;

import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a definition as the CREATE TABLE that {@link TableReader} reads back to the same. */
public final class TableWriter {
    private TableWriter() {}

    public static String createTable(String name, TableDefinition table) {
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
        Distribution distribution = table.distribution();
        sql.add(
                "DISTRIBUTED BY "
                        + (distribution.hashed() ? "HASH" + list(distribution.columns()) : "RANDOM")
                        + " BUCKETS "
                        + (distribution.auto() ? "AUTO" : String.valueOf(distribution.buckets())));
        return sql + properties(table.properties());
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

    private static String column(ColumnDefinition column) {
        DefaultValue value = column.defaultValue();
        return "  "
                + Names.quote(column.name())
                + " "
                + column.declaredType()
                + (column.collation() == null ? "" : " COLLATE " + column.collation())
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
