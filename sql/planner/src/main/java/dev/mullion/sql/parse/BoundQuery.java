package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.IdentifierListContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A query in which every name is resolved.
 *
 * @param labels the result's column names as the user sees them
 * @param fields the unique names by which Calcite knows those columns
 */
public record BoundQuery(SqlNode node, List<String> labels, List<String> fields) {
    /** Unique and never blank, as Flink's row types demand, and otherwise the labels themselves. */
    public static List<String> fieldsFor(List<String> labels) {
        Set<String> taken = new HashSet<>();
        Map<String, Integer> repeats = new HashMap<>();
        List<String> fields = new ArrayList<>();
        for (String label : labels) {
            String base = label.isBlank() ? "column" : label;
            String field = base;
            while (!taken.add(Names.fold(field))) {
                field = base + "_" + repeats.merge(base, 1, Integer::sum);
            }
            fields.add(field);
        }
        return fields;
    }

    BoundQuery renamed(@Nullable IdentifierListContext names) {
        if (names == null) {
            return this;
        }
        if (names.identifier().size() != labels.size()) {
            throw Positions.error(
                    names,
                    names.identifier().size()
                            + " names are given for "
                            + labels.size()
                            + " columns.");
        }
        return new BoundQuery(node, Names.list(names), fields);
    }
}
