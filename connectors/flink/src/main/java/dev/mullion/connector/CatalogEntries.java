package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.StoredFunction;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.TableSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogFunctionImpl;
import org.apache.flink.table.catalog.CatalogPropertiesUtil;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.FunctionLanguage;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.expressions.DefaultSqlFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.resource.ResourceType;
import org.apache.flink.table.resource.ResourceUri;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Translates between what the warehouse keeps and Flink's catalog objects. */
final class CatalogEntries {
    private static final String DIALECT_OPTION = "mullion.dialect";
    private static final String FLINK_DIALECT = "flink";

    private CatalogEntries() {}

    static CatalogBaseTable toFlink(Warehouse warehouse, TableName name, CatalogEntry entry) {
        if (entry instanceof CatalogEntry.StoredTable stored) {
            TableSnapshot snapshot = SnapshotPins.snapshot(warehouse.table(stored.id()));
            StoredRows rows = new StoredRows(name.name(), snapshot);
            ResolvedSchema schema = FlinkTypes.schema(rows.columns());
            RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
            return new ProvidedTable(
                            schema,
                            snapshot.definition().comment(),
                            rows,
                            new StoredTableSink(warehouse, name, snapshot.definition(), type),
                            Lookalikes.reference(warehouse, rows))
                    .resolved();
        }
        if (entry instanceof CatalogEntry.View view) {
            CatalogTable shape = CatalogPropertiesUtil.deserializeCatalogTable(view.properties());
            return CatalogView.of(
                    shape.getUnresolvedSchema(),
                    shape.getComment(),
                    view.query(),
                    view.expandedQuery(),
                    shape.getOptions());
        }
        return CatalogPropertiesUtil.deserializeCatalogTable(
                ((CatalogEntry.ConnectorTable) entry).properties());
    }

    /** Whether Flink's CREATE TABLE names no other connector, and so asks for a stored table. */
    static boolean asksForStoredTable(CatalogBaseTable table) {
        return table instanceof ResolvedCatalogTable
                && table.getOptions()
                        .getOrDefault(FactoryUtil.CONNECTOR.key(), MullionTableFactory.IDENTIFIER)
                        .equals(MullionTableFactory.IDENTIFIER);
    }

    /** The entry for a view or for another connector's table. */
    static CatalogEntry toEntry(CatalogBaseTable table) {
        if (table instanceof ResolvedCatalogView view) {
            return new CatalogEntry.View(
                    view.getOriginalQuery(),
                    view.getExpandedQuery(),
                    view.getOptions().getOrDefault(DIALECT_OPTION, FLINK_DIALECT),
                    CatalogPropertiesUtil.serializeCatalogView(view, DefaultSqlFactory.INSTANCE));
        }
        if (table instanceof ResolvedCatalogTable resolved) {
            return new CatalogEntry.ConnectorTable(
                    CatalogPropertiesUtil.serializeCatalogTable(
                            resolved, DefaultSqlFactory.INSTANCE));
        }
        throw new UserError(
                "A Mullion catalog holds resolved tables and views, and no "
                        + table.getTableKind());
    }

    static TableDefinition toDefinition(ResolvedCatalogTable table) {
        ResolvedSchema schema = table.getResolvedSchema();
        if (!schema.getColumns().stream().allMatch(Column::isPhysical)
                || !schema.getWatermarkSpecs().isEmpty()
                || schema.getPrimaryKey().isPresent()
                || table.isPartitioned()) {
            throw new UserError(
                    "A stored table has no computed or metadata columns, watermark, primary key or"
                            + " partition keys. Remove them, name a connector, or use CREATE TEMPORARY TABLE ... LIKE.");
        }
        Map<String, String> properties = new HashMap<>(table.getOptions());
        properties.remove(FactoryUtil.CONNECTOR.key());
        properties.remove(Lookalikes.OPTION);
        return TableDefinition.builder(
                        schema.getColumns().stream().map(CatalogEntries::column).toList())
                .distribution(
                        table.getDistribution()
                                .map(CatalogEntries::distribution)
                                .orElse(Distribution.DEFAULT))
                .comment(Objects.requireNonNullElse(table.getComment(), ""))
                .properties(properties)
                .build();
    }

    static StoredFunction toStored(CatalogFunction function) {
        return new StoredFunction(
                function.getClassName(),
                function.getFunctionLanguage().name(),
                function.getFunctionResources().stream()
                        .map(
                                uri ->
                                        new StoredFunction.Resource(
                                                uri.getResourceType().name(), uri.getUri()))
                        .toList(),
                function.getOptions());
    }

    static CatalogFunction toFlink(StoredFunction function) {
        return new CatalogFunctionImpl(
                function.className(),
                FunctionLanguage.valueOf(function.language()),
                function.resources().stream()
                        .map(file -> new ResourceUri(ResourceType.valueOf(file.type()), file.uri()))
                        .toList(),
                function.options());
    }

    private static ColumnDefinition column(Column column) {
        LogicalType type = column.getDataType().getLogicalType();
        return new ColumnDefinition(
                column.getName(),
                FlinkTypes.toSql(type),
                type.isNullable(),
                null,
                column.getComment().orElse(""),
                null,
                null);
    }

    private static Distribution distribution(TableDistribution wanted) {
        if (wanted.getKind() == TableDistribution.Kind.RANGE) {
            throw new UserError("A stored table is distributed by HASH, not by RANGE.");
        }
        List<String> columns = wanted.getBucketKeys();
        return wanted.getBucketCount()
                .map(count -> Distribution.hash(columns, count))
                .orElse(Distribution.auto(columns));
    }
}
