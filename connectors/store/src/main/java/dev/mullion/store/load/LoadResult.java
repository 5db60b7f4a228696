package dev.mullion.store.load;

import org.jspecify.annotations.Nullable;

/**
 * What a load committed.
 *
 * @param skippedRowsPath the directory that lists the skipped rows, or null if there were none
 */
public record LoadResult(long rows, long skipped, @Nullable String skippedRowsPath) {}
