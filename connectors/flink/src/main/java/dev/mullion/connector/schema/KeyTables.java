package dev.mullion.connector.schema;

import dev.mullion.connector.schema.SchemaTable.Row;
import dev.mullion.store.definition.ColumnDefinition;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables of keys. That of a UNIQUE or AGGREGATE table shows as its primary key, and there are
 * no others.
 */
final class KeyTables {
    private static final String PRIMARY = "PRIMARY";

    static final List<SchemaTable> ALL =
            List.of(
                    SchemaTable.ofEachTable(
                            "STATISTICS",
                            """
                            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME NON_UNIQUE# INDEX_SCHEMA INDEX_NAME SEQ_IN_INDEX# COLUMN_NAME
                            COLLATION CARDINALITY# SUB_PART# PACKED NULLABLE INDEX_TYPE COMMENT INDEX_COMMENT IS_VISIBLE EXPRESSION
                            """,
                            KeyTables::keyColumns),
                    SchemaTable.ofEachTable(
                            "KEY_COLUMN_USAGE",
                            """
                            CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME
                            ORDINAL_POSITION# POSITION_IN_UNIQUE_CONSTRAINT# REFERENCED_TABLE_SCHEMA REFERENCED_TABLE_NAME
                            REFERENCED_COLUMN_NAME
                            """,
                            KeyTables::keyColumns),
                    SchemaTable.ofEachTable(
                            "TABLE_CONSTRAINTS",
                            "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_SCHEMA TABLE_NAME CONSTRAINT_TYPE ENFORCED",
                            table -> keyColumns(table).limit(1)),
                    SchemaTable.empty(
                            "REFERENTIAL_CONSTRAINTS",
                            """
                            CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME UNIQUE_CONSTRAINT_CATALOG UNIQUE_CONSTRAINT_SCHEMA
                            UNIQUE_CONSTRAINT_NAME MATCH_OPTION UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME
                            """),
                    SchemaTable.empty(
                            "CHECK_CONSTRAINTS",
                            "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME CHECK_CLAUSE"));

    private KeyTables() {}

    private static Stream<Row> keyColumns(Described table) {
        return IntStream.range(0, table.uniqueKey().size())
                .mapToObj(
                        at -> {
                            ColumnDefinition column =
                                    table.columns().stream()
                                            .filter(
                                                    known ->
                                                            known.name()
                                                                    .equalsIgnoreCase(
                                                                            table.uniqueKey()
                                                                                    .get(at)))
                                            .findFirst()
                                            .orElseThrow();
                            return table.row()
                                    .with("CONSTRAINT_CATALOG", Described.CATALOG)
                                    .with("CONSTRAINT_SCHEMA INDEX_SCHEMA", table.name().database())
                                    .with("CONSTRAINT_NAME INDEX_NAME", PRIMARY)
                                    .with("CONSTRAINT_TYPE", "PRIMARY KEY")
                                    .with("SEQ_IN_INDEX ORDINAL_POSITION", at + 1)
                                    .with("COLUMN_NAME", column.name())
                                    .with("NON_UNIQUE", 0)
                                    .with("COLLATION", "A")
                                    .with("NULLABLE", column.nullable() ? "YES" : "")
                                    .with("INDEX_TYPE", "BTREE")
                                    .with("COMMENT INDEX_COMMENT", "")
                                    .with("IS_VISIBLE ENFORCED", "YES");
                        });
    }
}
