package dev.mullion.store.check;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Findings;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.MetadataCheck;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one table: its metadata, then the files of its newest snapshot, then its indexes. */
public final class TableCheck {
    private final TableSnapshot head;
    private final @Nullable TableName name;
    private final Findings findings;

    private TableCheck(TableSnapshot head, @Nullable TableName name, Findings findings) {
        this.head = head;
        this.name = name;
        this.findings = findings;
    }

    /**
     * @param name null if statements cannot reach it, and so no remedy may be one
     */
    public static Findings run(Table table, @Nullable TableName name) {
        Findings findings = new Findings();
        findings.read(
                () -> {
                    new MetadataCheck(table, findings).run();
                    return findings;
                });
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            findings.read(table::snapshot)
                    .ifPresent(head -> new TableCheck(head, name, findings).checkRows());
        }
        return findings;
    }

    private void checkRows() {
        Optional<IndexCheck> indexes = findings.read(() -> new IndexCheck(head));
        for (int partition : head.storedPartitionIds()) {
            List<DataFile.Bucket> damaged = new ArrayList<>();
            Set<DataFile.Bucket> buckets = new LinkedHashSet<>();
            for (DataFile file :
                    findings.read(() -> head.partitionFiles(partition)).orElse(List.of())) {
                buckets.add(file.bucket().inIndex(TableMetadata.BASE_ID));
                findings.read(new FileCheck(head, file)::run, remedy(file.bucket()))
                        .ifPresentOrElse(findings::addSoundFile, () -> damaged.add(file.bucket()));
            }
            for (DataFile.Bucket bucket : buckets) {
                indexes.flatMap(check -> findings.read(() -> check.disagreeing(bucket, damaged)))
                        .orElse(List.of())
                        .forEach(this::disagrees);
            }
        }
        if (findings.damage().isEmpty()) {
            head.metadata().indexes().forEach(this::checkCount);
        }
    }

    /** COUNT(*) may be answered from the snapshot's own figure. */
    private void checkCount(TableMetadata.Index index) {
        long listed = head.files(index.id()).stream().mapToLong(DataFile::rows).sum();
        if (listed != head.rowCount(index.id())) {
            findings.addDamage(
                    "Snapshot %d of %s counts %d rows in index %d, whose files have %d."
                            .formatted(
                                    head.id(),
                                    head.table().directory(),
                                    head.rowCount(index.id()),
                                    index.id(),
                                    listed),
                    "Copy the rows to a new table.");
        }
    }

    private void disagrees(DataFile.Bucket bucket) {
        List<String> files = head.files(bucket).stream().map(DataFile::path).toList();
        findings.addDamage(
                "'%s' does not have the rows of its base in bucket %d of partition %d, where its files in %s are %s. Restore the table from a backup."
                        .formatted(
                                index(bucket).name(),
                                bucket.number(),
                                bucket.partition(),
                                head.table().directory(),
                                files),
                remedy(bucket));
    }

    /** The way on for those who have no backup. */
    private String remedy(DataFile.Bucket bucket) {
        if (name == null) {
            return "";
        }
        String table = quote(name.database()) + "." + quote(name.name());
        if (bucket.index() != TableMetadata.BASE_ID) {
            IndexDefinition index = index(bucket);
            return "Or run %s and create it again, which loses nothing."
                    .formatted(
                            index.kind() == IndexDefinition.Kind.VIEW
                                    ? "DROP MATERIALIZED VIEW "
                                            + quote(index.name())
                                            + " ON "
                                            + table
                                    : "ALTER TABLE "
                                            + table
                                            + " DROP ROLLUP "
                                            + quote(index.name()));
        }
        return head.metadata().partitions().stream()
                .filter(partition -> partition.id() == bucket.partition())
                .map(
                        partition ->
                                "Or give up the rows with TRUNCATE TABLE %s%s, and load them again."
                                        .formatted(
                                                table,
                                                partition.name().isEmpty()
                                                        ? ""
                                                        : " PARTITION ("
                                                                + quote(partition.name())
                                                                + ")"))
                .findFirst()
                .orElse("Its partition is in the recycle bin, so only RECOVER needs it.");
    }

    private IndexDefinition index(DataFile.Bucket bucket) {
        return head.metadata().indexing().find(bucket.index()).orElseThrow().definition();
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
