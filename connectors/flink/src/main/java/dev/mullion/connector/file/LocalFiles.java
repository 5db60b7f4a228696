package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.Arguments;
import dev.mullion.connector.ScanDescription;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The table that {@code local("file_path" = ...)} stands for. */
public final class LocalFiles implements Scannable {
    private static final String PATH = "file_path";

    private final String pattern;
    private final FileSet files;

    public LocalFiles(Arguments arguments) {
        FileOptions options = FileOptions.of(arguments, PATH);
        pattern =
                arguments
                        .text(PATH)
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "local() needs a file, as in local(\"file_path\" = \"a.csv\")."));
        List<Path> paths = Globs.expand(List.of(pattern));
        files = FileSet.open(paths, FileSet.format(paths, options), options);
        FileSet.checkHasColumns(files, paths);
    }

    @Override
    public List<ColumnDefinition> columns() {
        return files.columns();
    }

    /** What the user should know of how the files are read. */
    public List<String> warnings() {
        return files.warnings(
                IntStream.range(0, columns().size()).boxed().toList(), columns(), true);
    }

    @Override
    public Planned plan(ScanRequest request) {
        Scan scan = files.scan(request);
        return new Planned(
                scan, new ScanDescription.Function("local(" + pattern + ")", scan.rows()));
    }
}
