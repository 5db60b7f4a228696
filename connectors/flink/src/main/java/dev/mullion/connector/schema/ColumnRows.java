package dev.mullion.connector.schema;

import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.schema.SchemaTable.Row;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.Unsigned;
import java.util.Objects;
import java.util.regex.Pattern;

/** The rows of COLUMNS. Types get MySQL's names, since drivers know no others. */
final class ColumnRows {
    private static final long LONGEST = 0xFFFF_FFFFL;
    private static final int BYTES_PER_CHARACTER = 4;
    private static final Pattern ARGUMENTS = Pattern.compile("[( ].*");

    private ColumnRows() {}

    static Row of(Described table, int position) {
        ColumnDefinition column = table.columns().get(position);
        SqlType type = column.type();
        String full = typeName(column);
        DefaultValue initial = column.defaultValue();
        boolean computed = initial != null && initial.kind() != DefaultValue.Kind.LITERAL;
        Row row =
                table.row()
                        .with("COLUMN_NAME", column.name())
                        .with("ORDINAL_POSITION", position + 1)
                        .with(
                                "COLUMN_DEFAULT",
                                initial == null ? null : computed ? initial.kind() : initial.text())
                        .with("IS_NULLABLE", column.nullable() ? "YES" : "NO")
                        .with("DATA_TYPE", ARGUMENTS.matcher(full).replaceFirst(""))
                        .with("COLUMN_TYPE", full)
                        .with(
                                "COLUMN_KEY",
                                table.uniqueKey().stream().anyMatch(column.name()::equalsIgnoreCase)
                                        ? "PRI"
                                        : "")
                        .with("EXTRA", computed ? "DEFAULT_GENERATED" : "")
                        .with("PRIVILEGES", "select")
                        .with("COLUMN_COMMENT", column.comment())
                        .with("GENERATION_EXPRESSION", "");
        if (type.holdsText()) {
            String collation = Objects.requireNonNullElse(column.collation(), table.collation());
            row.with("CHARACTER_SET_NAME", Collation.named(collation).characterSet())
                    .with("COLLATION_NAME", collation);
        }
        Unsigned unsigned = column.unsigned();
        if (unsigned != null && unsigned != Unsigned.FRACTION) {
            return digits(
                    row,
                    switch (unsigned) {
                        case TINYINT -> 3;
                        case SMALLINT -> 5;
                        case MEDIUMINT -> 7;
                        case INT -> 10;
                        default -> 20;
                    },
                    0);
        }
        return switch (type.kind()) {
            case BOOLEAN, TINYINT -> digits(row, 3, 0);
            case SMALLINT -> digits(row, 5, 0);
            case INT -> digits(row, 10, 0);
            case BIGINT -> digits(row, 19, 0);
            case DECIMAL -> digits(row, type.size(), type.scale());
            case FLOAT -> row.with("NUMERIC_PRECISION", 12);
            case DOUBLE -> row.with("NUMERIC_PRECISION", 22);
            case DATE -> row;
            case DATETIME, TIME -> row.with("DATETIME_PRECISION", type.size());
            case CHAR, VARCHAR ->
                    length(row, type.size(), (long) type.size() * BYTES_PER_CHARACTER);
            case VARBINARY -> length(row, type.size(), type.size());
            case STRING, BLOB, BITMAP, HLL -> length(row, LONGEST, LONGEST);
        };
    }

    private static String typeName(ColumnDefinition column) {
        return switch (column.type().kind()) {
            case BOOLEAN -> "tinyint(1)";
            case STRING -> "longtext";
            case BLOB -> "longblob";
            default -> column.declaredType();
        };
    }

    private static Row digits(Row row, int precision, int scale) {
        return row.with("NUMERIC_PRECISION", precision).with("NUMERIC_SCALE", scale);
    }

    private static Row length(Row row, long characters, long bytes) {
        return row.with("CHARACTER_MAXIMUM_LENGTH", characters)
                .with("CHARACTER_OCTET_LENGTH", bytes);
    }
}
