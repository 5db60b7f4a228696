package dev.mullion.store.colocation;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.partition.DynamicRule;
import dev.mullion.store.table.TableMetadata;
import java.util.List;

/** What all tables of a colocation group agree on, in every partition. */
public record GroupSchema(int buckets, List<SqlType> columnTypes, Replicas replicas) {
    /** Fails if the table is not bucketed by hash, and alike throughout. */
    public static GroupSchema of(TableMetadata table) {
        TableDefinition definition = table.definition();
        if (!definition.distribution().hashed()) {
            throw new UserError(
                    "A table that is distributed by RANDOM cannot be colocated. Use DISTRIBUTED BY HASH.");
        }
        GroupSchema schema = declared(definition);
        for (TableMetadata.Partition partition : table.partitions()) {
            schema.checkBuckets(
                    partition.buckets(), "in partition '%s'".formatted(partition.name()));
        }
        int dynamic = DynamicRule.of(definition).map(DynamicRule::buckets).orElse(schema.buckets);
        if (dynamic != schema.buckets) {
            throw new UserError(
                    "Dynamic partition buckets must equal the distribution buckets in a colocated table: %d should be %d."
                            .formatted(dynamic, schema.buckets));
        }
        Replicas.declared(definition.properties(), DynamicRule.PREFIX)
                .ifPresent(replicas -> schema.checkReplicas(replicas, "in dynamic partitions"));
        return schema;
    }

    static GroupSchema declared(TableDefinition table) {
        return new GroupSchema(
                table.distribution().buckets(),
                table.distribution().columns().stream()
                        .map(name -> table.storedColumn(name).type())
                        .toList(),
                Replicas.of(table.properties()));
    }

    /** Fails, naming the difference, unless a table fits the group that has this schema. */
    public void check(GroupSchema table, String group) {
        String place = "in group '%s'".formatted(group);
        checkBuckets(table.buckets, place);
        if (table.columnTypes.size() != columnTypes.size()) {
            throw new UserError(
                    "Colocate tables' distribution columns size must be same: %d bucket columns should be %d %s."
                            .formatted(table.columnTypes.size(), columnTypes.size(), place));
        }
        if (!withoutLengths().equals(table.withoutLengths())) {
            throw new UserError(
                    "Colocate tables' distribution columns must have the same data type: bucket column types %s should be %s %s."
                            .formatted(table.columnTypes, columnTypes, place));
        }
        checkReplicas(table.replicas, place);
    }

    void checkBuckets(int count, String place) {
        if (count != buckets) {
            throw new UserError(
                    "Colocate tables must have same bucket num: %d should be %d %s."
                            .formatted(count, buckets, place));
        }
    }

    void checkReplicas(Replicas other, String place) {
        if (!other.equals(replicas)) {
            throw new UserError(
                    "Colocate tables must have same replication allocation: the replicas '%s' should be '%s' %s."
                            .formatted(other.allocation(), replicas.allocation(), place));
        }
    }

    private List<SqlType> withoutLengths() {
        return columnTypes.stream().map(type -> type.holdsText() ? SqlType.STRING : type).toList();
    }
}
