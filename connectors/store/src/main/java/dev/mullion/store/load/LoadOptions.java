package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How rows are put into a table.
 *
 * @param columns the columns that the rows fill, in order; empty for all of the table's
 * @param overwrite whether the rows replace what the table holds
 * @param maxFilterRatio the share of rows that may be skipped because they do not fit
 * @param zone the zone of CURRENT_TIMESTAMP, and of values that name an instant
 * @param partitions the only ones that may take rows, and that an overwrite replaces; empty for all
 * @param onlyLoadedPartitions whether an overwrite leaves alone the partitions that get no rows
 * @param label a name under which the table takes only one load, for {@link Labels#KEPT}
 * @param stream whether the load commits again and again, and may never end
 */
public record LoadOptions(
        List<String> columns,
        boolean overwrite,
        double maxFilterRatio,
        ZoneId zone,
        List<String> partitions,
        boolean onlyLoadedPartitions,
        @Nullable String label,
        boolean stream)
        implements Serializable {

    /** Options for a load into all partitions. */
    public LoadOptions(
            List<String> columns, boolean overwrite, double maxFilterRatio, ZoneId zone) {
        this(columns, overwrite, maxFilterRatio, zone, List.of(), false, null, false);
    }

    public LoadOptions {
        columns = List.copyOf(columns);
        partitions = List.copyOf(partitions);
        if (!(maxFilterRatio >= 0 && maxFilterRatio <= 1)) {
            throw new UserError(
                    "The share of rows that a load may skip must be from 0 to 1, not %s."
                            .formatted(maxFilterRatio));
        }
    }

    /** Appends rows that fill every column, and fails if one does not fit. */
    public static LoadOptions strict(ZoneId zone) {
        return new LoadOptions(List.of(), false, 0, zone);
    }

    public LoadOptions withColumns(List<String> names) {
        return new LoadOptions(
                names,
                overwrite,
                maxFilterRatio,
                zone,
                partitions,
                onlyLoadedPartitions,
                label,
                stream);
    }

    public LoadOptions withLabel(@Nullable String name) {
        return new LoadOptions(
                columns,
                overwrite,
                maxFilterRatio,
                zone,
                partitions,
                onlyLoadedPartitions,
                name,
                stream);
    }

    public LoadOptions streaming() {
        return new LoadOptions(
                columns,
                overwrite,
                maxFilterRatio,
                zone,
                partitions,
                onlyLoadedPartitions,
                label,
                true);
    }

    LoadOptions tolerating(double ratio) {
        return new LoadOptions(
                columns, overwrite, ratio, zone, partitions, onlyLoadedPartitions, label, stream);
    }

    public LoadOptions overwriting() {
        return new LoadOptions(
                columns,
                true,
                maxFilterRatio,
                zone,
                partitions,
                onlyLoadedPartitions,
                label,
                stream);
    }

    /** Overwrites only the partitions that get rows, as {@code PARTITION (*)} does. */
    public LoadOptions overwritingLoaded() {
        return new LoadOptions(
                columns, true, maxFilterRatio, zone, partitions, true, label, stream);
    }

    public LoadOptions inPartitions(List<String> names) {
        return new LoadOptions(
                columns,
                overwrite,
                maxFilterRatio,
                zone,
                names,
                onlyLoadedPartitions,
                label,
                stream);
    }
}
