package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.load.RowProblems;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetFile;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parquet files. A column that only some of them have is NULL in the others. */
record ParquetFiles(
        Location root,
        List<ParquetScan.File> files,
        List<ParquetField> fields,
        Set<String> inNanoseconds)
        implements FileSet {

    static ParquetFiles open(List<Path> paths) {
        List<ParquetScan.File> files = new ArrayList<>();
        Map<String, ParquetField> fields = new LinkedHashMap<>();
        Set<String> inNanoseconds = new HashSet<>();
        for (Path path : paths) {
            try (ParquetFile file = ParquetFile.open(Location.local(path), Files.size(path))) {
                files.add(
                        new ParquetScan.File(
                                path.toString(), Files.size(path), file.rows(), file.groupRows()));
                file.fields().forEach(field -> add(field, path, fields));
                file.fields().stream()
                        .map(ParquetField::name)
                        .filter(file::hasNanoseconds)
                        .forEach(inNanoseconds::add);
            } catch (IOException e) {
                throw FileErrors.unreadable(path, e);
            }
        }
        return new ParquetFiles(
                Location.local(paths.get(0).getRoot()),
                files,
                List.copyOf(fields.values()),
                inNanoseconds);
    }

    @Override
    public List<ColumnDefinition> columns() {
        return fields.stream()
                .map(field -> ColumnDefinition.of(field.name(), field.type()))
                .toList();
    }

    @Override
    public List<String> warnings(
            List<Integer> positions, List<ColumnDefinition> targets, boolean inferred) {
        return positions.stream()
                .map(at -> fields.get(at).name())
                .filter(inNanoseconds::contains)
                .map(name -> "Column '" + name + "' is in nanoseconds, and is cut to microseconds.")
                .toList();
    }

    @Override
    public Scan scan(ScanRequest request) {
        return new ParquetScan(root, files, fields, request);
    }

    @Override
    public LoadInput forLoad(List<Integer> positions, List<ColumnDefinition> targets, ZoneId zone) {
        List<Integer> numbered = new ArrayList<>(positions);
        numbered.add(ParquetScan.ROW_NUMBER);
        ScanRequest request = ScanRequest.all(0).withColumns(numbered);
        return new LoadInput(
                new WithOrigins(new ParquetScan(root, files, fields, request)),
                positions.stream().map(at -> fields.get(at).type()).toList());
    }

    private static void add(ParquetField field, Path path, Map<String, ParquetField> fields) {
        ParquetField known = fields.putIfAbsent(Survey.fold(field.name()), field);
        if (known != null && !known.equals(field)) {
            throw new UserError(
                    "Column '%s' %s of %s clashes with the earlier '%s' %s. Read the files one by one."
                            .formatted(
                                    field.name(), field.type(), path, known.name(), known.type()));
        }
    }

    private record WithOrigins(ParquetScan scan) implements Scan {
        @Override
        public long rows() {
            return scan.rows();
        }

        @Override
        public List<Split> splits(int workers) {
            return scan.ranges(workers).stream().<Split>map(RangeWithOrigins::new).toList();
        }
    }

    private record RangeWithOrigins(ParquetScan.Range range) implements Split {
        @Override
        public long rows() {
            return range.rows();
        }

        @Override
        public BlockReader open() {
            BlockReader reader = range.open();
            String place = range.file().path() + ", row";
            return new BlockReader() {
                @Override
                public @Nullable Block next() throws IOException {
                    Block block = reader.next();
                    return block == null
                            ? null
                            : Origins.append(block, place, new RowProblems(block.rows()));
                }

                @Override
                public void close() throws IOException {
                    reader.close();
                }
            };
        }
    }
}
