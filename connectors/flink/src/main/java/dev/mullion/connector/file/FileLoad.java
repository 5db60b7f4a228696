package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.Arguments;
import dev.mullion.connector.sink.LoadSink;
import dev.mullion.connector.source.ScanSource;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Loads files into a table, block by block, with no query in between. */
public final class FileLoad {
    private final Load load;
    private final LoadInput input;
    private final List<String> warnings;

    private FileLoad(Load load, LoadInput input, List<String> warnings) {
        this.load = load;
        this.input = input;
        this.warnings = warnings;
    }

    /**
     * Reads the files once and begins the load. A missing table is made from their columns.
     *
     * @param options its columns are those to take from the files, or, for files without names, the
     *     ones that their fields fill in order
     */
    public static FileLoad prepare(
            Warehouse warehouse,
            TableName name,
            List<String> patterns,
            Map<String, String> fileOptions,
            LoadOptions options) {
        FileOptions given = FileOptions.of(new Arguments("the load", fileOptions));
        List<Path> paths = Globs.expand(patterns);
        FileFormat format = FileSet.format(paths, given);
        FileSet files = FileSet.open(paths, format, given);
        // Only now, since a rival may have created the table while the files were read.
        Optional<TableDefinition> existing =
                warehouse.find(name).map(entry -> warehouse.table(name).snapshot().definition());
        boolean guessed = given.format() == null && format == FileFormat.CSV_WITH_NAMES;
        if (guessed && startsWithData(files, existing)) {
            throw new UserError(
                    ("The first line of %s looks like data. Set the option 'format' to csv if the"
                                    + " file has no header, or to csv_with_names if it has one.")
                            .formatted(paths.get(0)));
        }
        FileSet.checkHasColumns(files, paths);
        ColumnMatch match =
                format == FileFormat.CSV
                        ? ColumnMatch.byPosition(
                                files.columns(), existing, options.columns(), paths.get(0))
                        : ColumnMatch.byName(
                                files.columns(), existing, options.columns(), paths.get(0));
        LoadInput input = files.forLoad(match.positions(), match.targets(), options.zone());
        LoadOptions named =
                options.withColumns(match.targets().stream().map(ColumnDefinition::name).toList());
        List<String> warnings =
                new ArrayList<>(
                        files.warnings(match.positions(), match.targets(), existing.isEmpty()));
        warnings.addAll(match.warnings());
        return new FileLoad(
                existing.isPresent()
                        ? Load.into(warehouse, name, named)
                        : Load.intoNew(
                                warehouse,
                                name,
                                TableDefinition.builder(match.targets()).build(),
                                named),
                input,
                warnings);
    }

    /** What the load leaves out of the files. */
    public List<String> warnings() {
        return warnings;
    }

    public Load load() {
        return load;
    }

    public boolean createsTable() {
        return load.plan().createsTable();
    }

    /** Adds the load to a job, which the caller runs. */
    public void addTo(StreamExecutionEnvironment env) {
        ScanSource.blocks(env, input.scan(), Long.MAX_VALUE, "files")
                .sinkTo(new LoadSink<>(load.plan(), new Origins(input.types())))
                .name(load.plan().name().toString());
    }

    private static boolean startsWithData(FileSet files, Optional<TableDefinition> table) {
        return files.columns().stream()
                .map(ColumnDefinition::name)
                .filter(label -> table.isEmpty() || table.get().find(label).isEmpty())
                .anyMatch(ColumnGuess::looksLikeData);
    }
}
