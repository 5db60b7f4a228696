package dev.mullion.sql.parse;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A part of a FROM clause.
 *
 * @param tables what a qualified name can refer to
 * @param columns what {@code *} and a bare name can refer to; USING merges two columns into one
 * @param lateral what the join to this relation's left must include, if it is a LATERAL subquery
 */
record Relation(
        @Nullable SqlNode node,
        List<Table> tables,
        List<Column> columns,
        @Nullable SqlNode lateral) {
    static final Relation NONE = new Relation(null, List.of(), List.of(), null);

    /** A table's columns under its alias, or else under its catalog, database and name. */
    record Table(List<String> path, List<Column> columns) {
        String name() {
            return path.get(path.size() - 1);
        }

        boolean isNamed(List<String> qualifier) {
            return qualifier.size() <= path.size()
                    && path.subList(path.size() - qualifier.size(), path.size()).equals(qualifier);
        }
    }

    /** The names of both relations, with all their columns, for the node that joins them. */
    Relation plus(Relation right, @Nullable SqlNode join) {
        return new Relation(
                join,
                Stream.concat(tables.stream(), right.tables.stream()).toList(),
                Stream.concat(columns.stream(), right.columns.stream()).toList(),
                lateral);
    }

    Relation withColumns(List<Column> visible) {
        return new Relation(node, tables, visible, lateral);
    }
}
