package dev.mullion.store.table;

import dev.mullion.store.scan.ColumnStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.paimon.data.BinaryArray;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Translates between our description of a data file and Paimon's. */
final class ManifestEntries {
    private final long schemaId;
    private final RowType rowType;

    ManifestEntries(TableSchema schema) {
        schemaId = schema.id();
        rowType = schema.logicalRowType();
    }

    ManifestEntry added(DataFile file) {
        List<DataField> fields =
                rowType.getFields().stream()
                        .filter(field -> file.statistics().containsKey(field.name()))
                        .toList();
        List<String> names = fields.stream().map(DataField::name).toList();
        List<ColumnStatistics> columns = names.stream().map(file.statistics()::get).toList();
        SimpleStats statistics =
                new SimpleStats(
                        row(fields, columns, ColumnStatistics::min),
                        row(fields, columns, ColumnStatistics::max),
                        BinaryArray.fromLongArray(
                                columns.stream()
                                        .map(ColumnStatistics::nulls)
                                        .toArray(Long[]::new)));
        DataFileMeta meta =
                DataFileMeta.forAppend(
                        PaimonLayout.listedName(file.name()),
                        file.bytes(),
                        file.rows(),
                        statistics,
                        file.first(),
                        file.last(),
                        schemaId,
                        List.of(),
                        null,
                        FileSource.APPEND,
                        names,
                        null,
                        null,
                        null);
        DataFile.Bucket bucket = file.bucket();
        BinaryRow partition =
                new PaimonRow(List.of(DataTypes.INT(), DataTypes.INT()))
                        .of(new Object[] {bucket.index(), bucket.partition()});
        return ManifestEntry.create(FileKind.ADD, partition, bucket.number(), bucket.count(), meta);
    }

    static ManifestEntry removed(ManifestEntry entry) {
        return ManifestEntry.create(
                FileKind.DELETE,
                entry.partition(),
                entry.bucket(),
                entry.totalBuckets(),
                entry.file());
    }

    DataFile file(ManifestEntry entry) {
        DataFileMeta meta = entry.file();
        SimpleStats stored = meta.valueStats();
        List<String> names = Objects.requireNonNull(meta.valueStatsCols());
        Map<String, ColumnStatistics> statistics = new HashMap<>();
        for (int position = 0; position < names.size(); position++) {
            DataType type = rowType.getField(names.get(position)).type();
            statistics.put(
                    names.get(position),
                    new ColumnStatistics(
                            meta.rowCount(),
                            stored.nullCounts().getLong(position),
                            value(stored.minValues(), position, type),
                            value(stored.maxValues(), position, type)));
        }
        BinaryRow partition = entry.partition();
        DataFile.Bucket bucket =
                new DataFile.Bucket(
                        partition.getInt(0),
                        partition.getInt(1),
                        entry.bucket(),
                        entry.totalBuckets());
        return new DataFile(
                bucket,
                name(entry),
                meta.fileSize(),
                meta.rowCount(),
                statistics,
                meta.minSequenceNumber(),
                meta.maxSequenceNumber());
    }

    /** The {@link DataFile#name} of an entry's file. */
    static String name(ManifestEntry entry) {
        return entry.fileName().substring(entry.fileName().lastIndexOf('/') + 1);
    }

    private static BinaryRow row(
            List<DataField> fields,
            List<ColumnStatistics> columns,
            Function<ColumnStatistics, @Nullable Object> bound) {
        return new PaimonRow(fields.stream().map(DataField::type).toList())
                .of(columns.stream().map(bound).toArray());
    }

    private static @Nullable Object value(BinaryRow row, int position, DataType type) {
        Object value = InternalRow.createFieldGetter(type, position).getFieldOrNull(row);
        return value == null ? null : PaimonLayout.fromPaimon(value, type);
    }
}
