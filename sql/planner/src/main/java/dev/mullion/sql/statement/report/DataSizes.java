package dev.mullion.sql.statement.report;

import dev.mullion.sql.grammar.MullionParser.ShowDataContext;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Target;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;

/** SHOW DATA: the bytes of each table in the database, or of each index of one table. */
final class DataSizes {
    private static final String TOTAL = "Total";

    private DataSizes() {}

    static Command of(ShowDataContext statement, PlanningContext context) {
        boolean total = statement.showFilter() == null;
        Listing listing =
                statement.qualifiedName() == null
                        ? tables(
                                Target.storedIn(null, statement, context.catalogs()),
                                total,
                                context)
                        : indexes(
                                Target.of(statement.qualifiedName(), context.catalogs()),
                                total,
                                context);
        return listing.show(statement.showFilter());
    }

    private static Listing tables(List<Target> targets, boolean total, PlanningContext context) {
        Listing listing = new Listing(context, "TableName", "Size", "ReplicaCount");
        long allBytes = 0;
        long allBuckets = 0;
        for (Target target : targets) {
            TableSnapshot table = target.table().snapshot();
            long buckets = buckets(table) * table.metadata().indexes().size();
            listing.add(target.name().name(), bytes(table), buckets);
            allBytes += bytes(table);
            allBuckets += buckets;
        }
        return total ? listing.add(TOTAL, allBytes, allBuckets) : listing;
    }

    private static Listing indexes(Target target, boolean total, PlanningContext context) {
        Listing listing =
                new Listing(context, "TableName", "IndexName", "Size", "ReplicaCount", "RowCount");
        TableSnapshot table = target.table().snapshot();
        String name = target.name().name();
        List<TableMetadata.Index> indexes = table.metadata().indexes();
        for (TableMetadata.Index index : indexes) {
            boolean base = index.definition().kind() == IndexDefinition.Kind.BASE;
            listing.add(
                    name,
                    base ? name : index.definition().name(),
                    bytes(table, index),
                    buckets(table),
                    table.rowCount(index.id()));
        }
        return total
                ? listing.add("", TOTAL, bytes(table), buckets(table) * indexes.size(), "")
                : listing;
    }

    private static long bytes(TableSnapshot table) {
        return table.metadata().indexes().stream().mapToLong(index -> bytes(table, index)).sum();
    }

    private static long bytes(TableSnapshot table, TableMetadata.Index index) {
        return table.files(index.id()).stream().mapToLong(DataFile::bytes).sum();
    }

    private static long buckets(TableSnapshot table) {
        return table.metadata().partitions().stream()
                .mapToLong(TableMetadata.Partition::buckets)
                .sum();
    }
}
