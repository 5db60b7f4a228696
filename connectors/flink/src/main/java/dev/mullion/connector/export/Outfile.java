package dev.mullion.connector.export;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.file.ColumnNames;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.RowType;

/**
 * Writes a query's rows to a new file. It is made in a hidden directory beside its place, and gets
 * its name only when it is whole, and only if nothing else has that name.
 */
public final class Outfile {
    /** The size of a finished file. */
    public record Written(long rows, long bytes) {}

    private final Path file;
    private final Encoding encoding;
    private final Encoding.Columns columns;
    private final ResolvedSchema schema;

    /**
     * @param file an absolute path
     * @param labels the names of the query's columns, of which two may be the same
     */
    public Outfile(Path file, Encoding encoding, List<String> labels, ResolvedSchema query) {
        this.file = file;
        this.encoding = encoding;
        List<SqlType> types =
                query.getColumnDataTypes().stream()
                        .map(type -> FlinkTypes.toSql(type.getLogicalType()))
                        .toList();
        columns = new Encoding.Columns(ColumnNames.distinct(labels), types);
        schema =
                ResolvedSchema.physical(
                        query.getColumnNames(), types.stream().map(FlinkTypes::toFlink).toList());
    }

    /**
     * @param job inserts the query into the table that it is given
     */
    public Written write(Consumer<ResolvedCatalogTable> job) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw alreadyExists();
        }
        Path directory = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(directory)) {
            throw new UserError(
                    "The directory %s does not exist. Create it first.".formatted(directory));
        }
        Path drafts = directory.resolve(".outfile-" + UUID.randomUUID());
        RowType type = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        OutfileSink sink = new OutfileSink(drafts.toString(), encoding, columns, type);
        try {
            Files.createDirectory(drafts);
            job.accept(new ResolvedCatalogTable(new ProvidedTable(schema, "", null, sink), schema));
            OutfileSink.Parts parts = sink.parts();
            return new Written(parts.rows(), publish(encoding.join(parts.files(), columns)));
        } catch (IOException e) {
            throw FileErrors.cannot("write " + file, e);
        } finally {
            Location.local(drafts).deleteQuietly();
        }
    }

    private long publish(Path draft) throws IOException {
        long bytes = Files.size(draft);
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        Location target = Location.local(file);
        if (!target.files().rename(Location.local(draft).path(), target.path())) {
            throw alreadyExists();
        }
        return bytes;
    }

    private UserError alreadyExists() {
        return new UserError(
                "File '%s' already exists. Remove it, or choose another name.".formatted(file));
    }
}
