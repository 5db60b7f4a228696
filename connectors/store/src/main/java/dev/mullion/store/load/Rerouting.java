package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes rows that are not yet committed anew, for the partitions that their table has now. */
final class Rerouting {
    private static final Logger LOG = LoggerFactory.getLogger(Rerouting.class);

    private Rerouting() {}

    /**
     * A row that has no partition any more shares the fate of the one that it was written for.
     *
     * @param baseFiles the oldest first
     */
    static PartWriter.Written write(LoadPlan plan, List<DataFile> baseFiles) {
        RunLayout layout = RunLayout.of(plan.table(), plan.table().base());
        boolean carries = layout.hasCarries(baseFiles);
        long dropped = 0;
        try (PartWriter writer = new PartWriter(plan, 0, LoadWriter.defaultMemory(1))) {
            for (DataFile file : baseFiles) {
                try (BlockReader reader =
                        Merge.of(plan.tableDirectory(), layout, List.of(file), Filter.none())
                                .open()) {
                    for (Block read = reader.next(); read != null; read = reader.next()) {
                        Block rows = carries ? layout.withCarries(read) : read;
                        RowProblems problems = new RowProblems(rows.rows());
                        dropped +=
                                rows.rows()
                                        - writer.add(rows, writer.route(rows, problems), problems);
                    }
                }
            }
            if (dropped > 0) {
                LOG.warn(
                        "{} rows on their way into table '{}' were dropped with their partition.",
                        dropped,
                        plan.name());
            }
            return writer.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
