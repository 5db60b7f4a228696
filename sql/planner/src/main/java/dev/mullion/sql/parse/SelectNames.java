package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.WindowClauseContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** What the expressions of one SELECT share: its columns, its aliases and its named windows. */
final class SelectNames {
    /** How a clause sees the aliases of the select list. */
    enum Aliases {
        HIDDEN,
        AFTER_COLUMNS,
        /** As AFTER_COLUMNS, but a column that GROUP BY has made unreadable gives way. */
        AFTER_READABLE_COLUMNS,
        /** As in HAVING: a grouped column beats an alias, which beats any other column. */
        BEFORE_UNGROUPED_COLUMNS
    }

    static final Set<String> RANDOM_FUNCTIONS = Set.of("rand", "random", "rand_integer", "uuid");

    private final Scope scope;
    private final SelectList list;
    private final @Nullable WindowClauseContext windows;
    private final List<SqlNode> grouped = new ArrayList<>();
    private final Map<QueryContext, BoundSubquery> subqueries = new HashMap<>();
    private boolean aggregates;
    private boolean windowed;

    SelectNames(Scope scope, SelectList list, @Nullable WindowClauseContext windows) {
        this.scope = scope;
        this.list = list;
        this.windows = windows;
    }

    Scope scope() {
        return scope;
    }

    @Nullable WindowClauseContext windows() {
        return windows;
    }

    /** A subquery that an alias repeats must be the same one, or GROUP BY would not match it. */
    BoundSubquery subquery(QueryContext query, Supplier<BoundSubquery> build) {
        if (!subqueries.containsKey(query)) {
            subqueries.put(query, build.get());
        }
        return subqueries.get(query);
    }

    void noteGrouped(SqlNode key) {
        grouped.add(key);
    }

    void noteWindow() {
        windowed = true;
    }

    boolean windowed() {
        return windowed;
    }

    void noteAggregate() {
        aggregates = true;
    }

    boolean aggregates() {
        return aggregates;
    }

    SqlNode resolve(List<String> name, Aliases aliases, SqlParserPos position) {
        if (name.size() == 1
                && aliases != Aliases.HIDDEN
                && !prefersColumn(name.get(0), aliases, position)) {
            OptionalInt item = list.find(name.get(0), position);
            if (item.isPresent()) {
                SqlNode value = list.build(item.getAsInt(), position);
                if (aliases != Aliases.AFTER_COLUMNS && isRandom(value)) {
                    throw Positions.error(
                            position,
                            "'"
                                    + name.get(0)
                                    + "' is random, and would be drawn anew here. Select it in a subquery, and use it outside.");
                }
                return value;
            }
        }
        return scope.find(name, position).orElseThrow(() -> unknown(name, aliases, position));
    }

    /** A repeated window call, aggregate or group key is computed once, whatever it holds. */
    private boolean isRandom(@Nullable SqlNode value) {
        if (value instanceof SqlNodeList values) {
            return values.stream().anyMatch(this::isRandom);
        }
        if (!(value instanceof SqlCall call)
                || call.getKind() == SqlKind.OVER
                || call.getOperator().isAggregator()
                || grouped.stream().anyMatch(key -> key.equalsDeep(call, Litmus.IGNORE))) {
            return false;
        }
        return RANDOM_FUNCTIONS.contains(Names.fold(call.getOperator().getName()))
                || call.getOperandList().stream().anyMatch(this::isRandom);
    }

    private boolean prefersColumn(String name, Aliases aliases, SqlParserPos position) {
        List<Column> columns =
                scope.relation().columns().stream().filter(column -> column.isNamed(name)).toList();
        // A name that two tables share can still mean the one that is selected.
        if (columns.size() != 1) {
            return false;
        }
        SqlNode column = columns.get(0).at(position);
        return switch (aliases) {
            case HIDDEN, AFTER_COLUMNS -> true;
            case AFTER_READABLE_COLUMNS ->
                    grouped.isEmpty()
                            || grouped.stream()
                                    .anyMatch(
                                            key ->
                                                    Nodes.contains(
                                                            key,
                                                            part ->
                                                                    part.equalsDeep(
                                                                            column,
                                                                            Litmus.IGNORE)));
            case BEFORE_UNGROUPED_COLUMNS ->
                    grouped.stream().anyMatch(key -> key.equalsDeep(column, Litmus.IGNORE));
        };
    }

    private UserError unknown(List<String> name, Aliases aliases, SqlParserPos position) {
        if (aliases == Aliases.HIDDEN
                && name.size() == 1
                && list.aliases().stream().anyMatch(name.get(0)::equalsIgnoreCase)) {
            return Positions.error(
                    position,
                    "Unknown column '"
                            + name.get(0)
                            + "'. An alias works only in GROUP BY, HAVING, QUALIFY and ORDER BY; here, repeat its expression.");
        }
        return scope.unknownColumn(
                name, aliases == Aliases.HIDDEN ? List.of() : list.aliases(), position);
    }
}
