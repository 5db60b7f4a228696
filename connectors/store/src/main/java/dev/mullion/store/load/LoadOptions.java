package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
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
        return edited(draft -> draft.columns = names);
    }

    public LoadOptions withLabel(@Nullable String name) {
        return edited(draft -> draft.label = name);
    }

    public LoadOptions streaming() {
        return edited(draft -> draft.stream = true);
    }

    LoadOptions tolerating(double ratio) {
        return edited(draft -> draft.maxFilterRatio = ratio);
    }

    /** Overwrites only the partitions that get rows, as {@code PARTITION (*)} does. */
    public LoadOptions overwritingLoaded() {
        return edited(
                draft -> {
                    draft.overwrite = true;
                    draft.onlyLoadedPartitions = true;
                });
    }

    public LoadOptions inPartitions(List<String> names) {
        return edited(draft -> draft.partitions = names);
    }

    private LoadOptions edited(Consumer<Draft> edit) {
        Draft draft = new Draft();
        edit.accept(draft);
        return new LoadOptions(
                draft.columns,
                draft.overwrite,
                draft.maxFilterRatio,
                zone,
                draft.partitions,
                draft.onlyLoadedPartitions,
                draft.label,
                draft.stream);
    }

    private final class Draft {
        List<String> columns = columns();
        boolean overwrite = overwrite();
        double maxFilterRatio = maxFilterRatio();
        List<String> partitions = partitions();
        boolean onlyLoadedPartitions = onlyLoadedPartitions();
        @Nullable String label = label();
        boolean stream = stream();
    }
}
