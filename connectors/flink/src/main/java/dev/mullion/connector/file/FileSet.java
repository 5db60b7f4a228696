package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/** Files of one format that are read as one table. */
interface FileSet {
    /** The columns, each with the type that the files give it. */
    List<ColumnDefinition> columns();

    /**
     * What the user should know of a reading of some columns.
     *
     * @param targets the column that each is read as
     * @param inferred whether these have the types that the files gave
     */
    List<String> warnings(
            List<Integer> positions, List<ColumnDefinition> targets, boolean inferred);

    /** Reads for a query, which a bad record fails. */
    Scan scan(ScanRequest request);

    /**
     * Reads for a load. Each block ends with the {@link Origins} of its rows.
     *
     * @param positions the columns to read
     * @param targets the column of the table that each of them is for
     */
    LoadInput forLoad(List<Integer> positions, List<ColumnDefinition> targets, ZoneId zone);

    static FileSet open(List<Path> files, FileFormat format, FileOptions options) {
        return format == FileFormat.PARQUET
                ? ParquetFiles.open(files)
                : TextFiles.open(files, format, options, Survey.PIECE_BYTES);
    }

    static void checkHasColumns(FileSet set, List<Path> files) {
        if (set.columns().isEmpty()) {
            // A query for no columns still fails on the first malformed record, and names it.
            set.scan(ScanRequest.all(0)).splits(1).stream()
                    .limit(1)
                    .forEach(FileSet::readFirstBlock);
            throw new UserError(files.get(0) + " is empty: it has neither columns nor rows.");
        }
    }

    private static void readFirstBlock(Split split) {
        try (BlockReader reader = split.open()) {
            reader.next();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static FileFormat format(List<Path> files, FileOptions options) {
        if (options.format() != null) {
            return options.format();
        }
        if (files.stream().map(FileFormat::byExtension).distinct().count() != 1) {
            throw new UserError("The files must all be of one format. Read each kind by itself.");
        }
        return FileFormat.byExtension(files.get(0));
    }
}
