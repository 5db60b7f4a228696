package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.subquery.Subquery;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The columns and common tables that a part of a query can name, innermost first.
 *
 * @param subquery set at the edge of a subquery, where outer columns become its parameters
 */
record Scope(
        @Nullable Scope outer,
        Relation relation,
        Map<String, Supplier<BoundQuery>> commonTables,
        @Nullable Subquery subquery) {
    static final Scope EMPTY = new Scope(null, Relation.NONE, Map.of(), null);

    Scope with(Relation inner) {
        return new Scope(this, inner, Map.of(), null);
    }

    Scope withCommonTable(String name, Supplier<BoundQuery> query) {
        return new Scope(this, Relation.NONE, Map.of(name, query), null);
    }

    Scope around(Subquery inner) {
        return new Scope(this, Relation.NONE, Map.of(), inner);
    }

    Optional<Supplier<BoundQuery>> commonTable(String name) {
        return outwards()
                .map(scope -> scope.commonTables.get(name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The column of this query's own FROM clause that a bare name means. */
    Optional<Column> own(String name, SqlParserPos position) {
        return only(relation.columns(), name, position);
    }

    /** Resolves a column, perhaps qualified, and perhaps followed by the fields of a row. */
    Optional<SqlNode> find(List<String> name, SqlParserPos position) {
        Optional<SqlNode> here = findHere(name, position);
        if (here.isPresent() || outer == null) {
            return here;
        }
        Optional<SqlNode> outside = outer.find(name, position);
        return subquery == null ? outside : outside.map(subquery::parameter);
    }

    List<Column> columnsOf(List<String> table, SqlParserPos position) {
        return relation.tables().stream()
                .filter(candidate -> candidate.isNamed(table))
                .findFirst()
                .orElseThrow(() -> unknownTable(table, position))
                .columns();
    }

    UserError unknownColumn(List<String> name, List<String> aliases, SqlParserPos position) {
        List<String> qualifier = name.subList(0, name.size() - 1);
        String column = name.get(name.size() - 1);
        List<Relation.Table> tables = tables().filter(table -> table.isNamed(qualifier)).toList();
        if (tables.isEmpty() && !qualifier.isEmpty()) {
            return unknownTable(qualifier, position);
        }
        List<String> known =
                Stream.concat(
                                tables.stream()
                                        .flatMap(table -> table.columns().stream())
                                        .map(Column::name),
                                aliases.stream())
                        .toList();
        return Positions.error(
                position,
                "Unknown column '"
                        + String.join(".", name)
                        + "'."
                        + Suggestions.didYouMean(column, known));
    }

    static Optional<Column> only(List<Column> columns, String name, SqlParserPos position) {
        List<Column> found = columns.stream().filter(column -> column.isNamed(name)).toList();
        if (found.size() > 1) {
            // Tables of other catalogs may have columns that differ only in case.
            found =
                    found.stream().map(Column::name).distinct().count() == found.size()
                            ? found.stream().filter(column -> column.name().equals(name)).toList()
                            : found;
            if (found.size() != 1) {
                throw Positions.error(
                        position,
                        "Column '"
                                + name
                                + "' is ambiguous. Put its table's name before it, or give it an alias.");
            }
        }
        return found.stream().findFirst();
    }

    private Optional<SqlNode> findHere(List<String> name, SqlParserPos position) {
        int last = name.size() - 1;
        // In b.id, a table b of any enclosing query beats the field of a column b.
        int least = tables().anyMatch(table -> table.isNamed(name.subList(0, last))) ? last : 0;
        for (int at = last; at >= least; at--) {
            List<String> qualifier = name.subList(0, at);
            List<Column> candidates =
                    qualifier.isEmpty()
                            ? relation.columns()
                            : relation.tables().stream()
                                    .filter(table -> table.isNamed(qualifier))
                                    .flatMap(table -> table.columns().stream())
                                    .toList();
            Optional<Column> column = only(candidates, name.get(at), position);
            if (column.isPresent()) {
                SqlNode node = column.get().at(position);
                for (String field : name.subList(at + 1, name.size())) {
                    node =
                            SqlStdOperatorTable.DOT.createCall(
                                    position, node, new SqlIdentifier(field, position));
                }
                return Optional.of(node);
            }
        }
        return Optional.empty();
    }

    private UserError unknownTable(List<String> name, SqlParserPos position) {
        String written = String.join(".", name);
        return Positions.error(
                position,
                "No table or alias '"
                        + written
                        + "' is in FROM."
                        + Suggestions.didYouMean(
                                written, tables().map(Relation.Table::name).toList()));
    }

    private Stream<Relation.Table> tables() {
        return outwards().flatMap(scope -> scope.relation.tables().stream());
    }

    private Stream<Scope> outwards() {
        return Stream.iterate(this, Objects::nonNull, Scope::outer);
    }
}
