package dev.mullion.connector.schema;

import dev.mullion.connector.schema.SchemaTable.Row;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.account.UserName;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.partition.Partitions;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that describe databases, tables, columns, views and partitions. */
final class ObjectTables {
    static final List<SchemaTable> ALL =
            List.of(
                    SchemaTable.of(
                            "SCHEMATA",
                            "CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME SQL_PATH DEFAULT_ENCRYPTION",
                            schema -> schema.databases().stream().map(ObjectTables::database)),
                    SchemaTable.ofEachTable(
                            "TABLES",
                            """
                            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_TYPE ENGINE VERSION# ROW_FORMAT TABLE_ROWS#
                            AVG_ROW_LENGTH# DATA_LENGTH# MAX_DATA_LENGTH# INDEX_LENGTH# DATA_FREE# AUTO_INCREMENT#
                            CREATE_TIME@ UPDATE_TIME@ CHECK_TIME@ TABLE_COLLATION CHECKSUM# CREATE_OPTIONS TABLE_COMMENT
                            """,
                            table -> Stream.of(table(table))),
                    SchemaTable.ofEachTable(
                            "COLUMNS",
                            """
                            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION# COLUMN_DEFAULT IS_NULLABLE
                            DATA_TYPE CHARACTER_MAXIMUM_LENGTH# CHARACTER_OCTET_LENGTH# NUMERIC_PRECISION# NUMERIC_SCALE#
                            DATETIME_PRECISION# CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES
                            COLUMN_COMMENT GENERATION_EXPRESSION SRS_ID#
                            """,
                            table ->
                                    IntStream.range(0, table.columns().size())
                                            .mapToObj(at -> ColumnRows.of(table, at))),
                    SchemaTable.ofEachTable(
                            "VIEWS",
                            """
                            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE DEFINER
                            SECURITY_TYPE CHARACTER_SET_CLIENT COLLATION_CONNECTION
                            """,
                            table ->
                                    Stream.ofNullable(table.view()).map(view -> view(table, view))),
                    SchemaTable.ofEachTable(
                            "PARTITIONS",
                            """
                            TABLE_CATALOG TABLE_SCHEMA TABLE_NAME PARTITION_NAME SUBPARTITION_NAME PARTITION_ORDINAL_POSITION#
                            SUBPARTITION_ORDINAL_POSITION# PARTITION_METHOD SUBPARTITION_METHOD PARTITION_EXPRESSION
                            SUBPARTITION_EXPRESSION PARTITION_DESCRIPTION TABLE_ROWS# AVG_ROW_LENGTH# DATA_LENGTH#
                            MAX_DATA_LENGTH# INDEX_LENGTH# DATA_FREE# CREATE_TIME@ UPDATE_TIME@ CHECK_TIME@ CHECKSUM#
                            PARTITION_COMMENT NODEGROUP TABLESPACE_NAME
                            """,
                            table ->
                                    Stream.ofNullable(table.stored())
                                            .flatMap(stored -> partitions(table, stored))));

    private ObjectTables() {}

    private static Row database(String name) {
        return new Row()
                .with("CATALOG_NAME", Described.CATALOG)
                .with("SCHEMA_NAME", name)
                .with("DEFAULT_CHARACTER_SET_NAME", FixedTables.CHARACTER_SET)
                .with("DEFAULT_COLLATION_NAME", FixedTables.DEFAULT_COLLATION)
                .with("DEFAULT_ENCRYPTION", "NO");
    }

    private static Row table(Described table) {
        Row row =
                table.row().with("TABLE_TYPE", table.type()).with("TABLE_COMMENT", table.comment());
        if (table.stored() == null) {
            return row;
        }
        TableSnapshot snapshot = table.stored().snapshot();
        long rows = snapshot.rowCount();
        long created = snapshot.metadata().base().createdMillis();
        Supplier<Long> base = () -> bytes(snapshot.files(TableMetadata.BASE_ID));
        return row.with("ENGINE", FixedTables.ENGINE)
                .with("VERSION", 10)
                .with("ROW_FORMAT", "Compressed")
                .with("TABLE_ROWS", rows)
                .lazily("AVG_ROW_LENGTH", () -> base.get() / Math.max(1, rows))
                .lazily("DATA_LENGTH", base::get)
                .lazily("INDEX_LENGTH", () -> bytes(snapshot.files()) - base.get())
                .with("MAX_DATA_LENGTH DATA_FREE", 0)
                .with("CREATE_TIME", created == 0 ? null : Instant.ofEpochMilli(created))
                .with("UPDATE_TIME", Instant.ofEpochMilli(snapshot.timeMillis()))
                .with("TABLE_COLLATION", table.collation())
                .with(
                        "CREATE_OPTIONS",
                        snapshot.definition().partitioning().partitioned() ? "partitioned" : "");
    }

    private static long bytes(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }

    private static Row view(Described table, CatalogEntry.View view) {
        boolean invoker = view.expandedQuery().startsWith(InformationSchema.INVOKER_VIEW);
        return table.row()
                .with("VIEW_DEFINITION", view.query())
                .with("CHECK_OPTION", "NONE")
                .with("IS_UPDATABLE", "NO")
                .with("DEFINER", invoker ? "" : UserName.ROOT.user() + "@" + UserName.ROOT.host())
                .with("SECURITY_TYPE", invoker ? "INVOKER" : "DEFINER")
                .with("CHARACTER_SET_CLIENT", FixedTables.CHARACTER_SET)
                .with("COLLATION_CONNECTION", FixedTables.DEFAULT_COLLATION);
    }

    /** As in MySQL, a table without partitions has one row that names none. */
    private static Stream<Row> partitions(Described table, Described.Stored stored) {
        Partitioning partitioning = stored.snapshot().definition().partitioning();
        if (!partitioning.partitioned()) {
            return Stream.of(table(table).with("PARTITION_COMMENT NODEGROUP", ""));
        }
        List<Row> rows = new ArrayList<>();
        for (Partitions.Info partition : stored.partitions().list()) {
            rows.add(
                    table.row()
                            .with("PARTITION_NAME", partition.name())
                            .with("PARTITION_ORDINAL_POSITION", rows.size() + 1)
                            .with("PARTITION_METHOD", partitioning.kind())
                            .with("PARTITION_EXPRESSION", String.join(", ", partitioning.columns()))
                            .with("PARTITION_DESCRIPTION", partition.range())
                            .with("TABLE_ROWS", partition.rows())
                            .with(
                                    "AVG_ROW_LENGTH",
                                    partition.bytes() / Math.max(1, partition.rows()))
                            .with("DATA_LENGTH", partition.bytes())
                            .with("MAX_DATA_LENGTH INDEX_LENGTH DATA_FREE", 0)
                            .with(
                                    "UPDATE_TIME",
                                    partition.versionMillis() == 0
                                            ? null
                                            : Instant.ofEpochMilli(partition.versionMillis()))
                            .with("PARTITION_COMMENT NODEGROUP", ""));
        }
        return rows.stream();
    }
}
