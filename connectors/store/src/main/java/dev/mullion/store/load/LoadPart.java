package dev.mullion.store.load;

import dev.mullion.store.table.DataFile;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one writer hands to the commit.
 *
 * @param firstProblem why the first of the skipped rows was skipped
 */
public record LoadPart(List<DataFile> files, long skipped, @Nullable String firstProblem)
        implements Serializable {}
