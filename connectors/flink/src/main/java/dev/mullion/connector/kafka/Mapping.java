package dev.mullion.connector.kafka;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.index.Projector;
import java.io.Serializable;
import java.util.List;

/**
 * How the fields of a message become a row of a table. Values are numbered: first the fields, which
 * are text, and then one for each step.
 *
 * @param earlierFields the names of the fields when the job was created
 * @param targets the columns that are loaded
 * @param outputs for each of them, its value
 */
public record Mapping(
        List<ColumnDefinition> fields,
        List<String> earlierFields,
        List<Step> steps,
        List<ColumnDefinition> targets,
        int[] outputs)
        implements Serializable {

    /** Makes one more value. */
    public sealed interface Step extends Serializable {}

    /**
     * Evaluates an expression.
     *
     * @param place names it in a message
     * @param filters whether it is a condition, and the rows that fail it are left out
     */
    public record Compute(Projector code, int[] inputs, SqlType type, String place, boolean filters)
            implements Step {}

    /**
     * Gives a value the type of a column.
     *
     * @param lenient whether one that does not fit becomes NULL
     */
    public record Convert(int input, SqlType from, ColumnDefinition to, boolean lenient)
            implements Step {}
}
