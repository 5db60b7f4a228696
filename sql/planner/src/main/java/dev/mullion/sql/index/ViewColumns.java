package dev.mullion.sql.index;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.sql.grammar.MullionParser.AllColumnsContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.SelectExpressionContext;
import dev.mullion.sql.grammar.MullionParser.SelectItemContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Subtrees;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.rel.Plans;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.udf.rows.ColumnTypes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Turns the select list of a materialized view into the columns of an index. */
final class ViewColumns {
    private static final Map<String, AggregateWord> AGGREGATES =
            Map.ofEntries(
                    Map.entry("sum", AggregateWord.SUM),
                    Map.entry("avg", AggregateWord.SUM),
                    Map.entry("min", AggregateWord.MIN),
                    Map.entry("max", AggregateWord.MAX),
                    Map.entry("count", AggregateWord.COUNT),
                    Map.entry("bitmap_union", AggregateWord.BITMAP_UNION),
                    Map.entry("bitmap_union_count", AggregateWord.BITMAP_UNION),
                    Map.entry("bitmap_union_int", AggregateWord.BITMAP_OF),
                    Map.entry("bitmap_agg", AggregateWord.BITMAP_OF),
                    Map.entry("multi_distinct_count", AggregateWord.BITMAP_OF),
                    Map.entry("hll_union", AggregateWord.HLL_UNION),
                    Map.entry("hll_raw_agg", AggregateWord.HLL_UNION),
                    Map.entry("hll_union_agg", AggregateWord.HLL_UNION),
                    Map.entry("ndv", AggregateWord.HLL_OF),
                    Map.entry("approx_count_distinct", AggregateWord.HLL_OF));

    private static final Set<String> COMPARING =
            Set.of("min", "max", "ndv", "approx_count_distinct");

    private final TableDefinition table;
    private final PlanningContext context;
    private final List<IndexColumn> columns = new ArrayList<>();
    private final List<IndexColumn> hidden = new ArrayList<>();
    private final Set<String> inputs = new LinkedHashSet<>();

    ViewColumns(TableDefinition table, PlanningContext context) {
        this.table = table;
        this.context = context;
    }

    List<IndexColumn> all() {
        return Plans.concat(columns, hidden);
    }

    List<IndexColumn> plain() {
        return columns.stream().filter(column -> column.aggregation() == null).toList();
    }

    boolean aggregates() {
        return plain().size() < columns.size();
    }

    /** The table's columns that the expressions read. */
    List<String> inputs() {
        return List.copyOf(inputs);
    }

    void add(SelectItemContext item) {
        if (item instanceof AllColumnsContext star) {
            List<String> except =
                    star.identifierList() == null ? List.of() : Names.list(star.identifierList());
            table.columns().stream()
                    .filter(column -> except.stream().noneMatch(column.name()::equalsIgnoreCase))
                    .forEach(column -> columns.add(IndexColumn.of(column.name(), column, null)));
            return;
        }
        SelectExpressionContext selected = (SelectExpressionContext) item;
        ExpressionContext expression = selected.expression();
        String alias = selected.alias() == null ? null : Names.of(selected.alias());
        FunctionCallContext call = ViewText.call(expression);
        if (call != null && AGGREGATES.containsKey(ViewText.name(call))) {
            aggregate(
                    call,
                    requireNonNullElse(alias, "__" + ViewText.name(call) + "_" + columns.size()));
            return;
        }
        IndexColumn column = column(alias, expression, null);
        if (column.column() == null && Rexes.columns(planned(expression)).isEmpty()) {
            throw Positions.error(
                    expression,
                    "A constant is disallowed as a column of a materialized view. Leave it to the query.");
        }
        columns.add(column);
    }

    String condition(ExpressionContext where) {
        String sql = ViewText.of(where);
        RexNode condition = placed(where, () -> ViewExpressions.condition(context, table, sql));
        for (int column : Rexes.columns(condition)) {
            String name = table.columnNames().get(column);
            if (table.model().merges() && !table.inKey(name)) {
                throw Positions.error(
                        where,
                        "The WHERE of a view may use only the key columns of this table, since later loads change '"
                                + name
                                + "'. Filter in the query.");
            }
        }
        read(condition);
        return sql;
    }

    /** The place among the plain columns that GROUP BY or ORDER BY means, or -1. */
    int position(ExpressionContext key, boolean aliasFirst) {
        List<IndexColumn> plain = plain();
        String sql = ViewText.of(key);
        if (sql.matches("[0-9]{1,9}")) {
            return Integer.parseInt(sql) <= plain.size() ? Integer.parseInt(sql) - 1 : -1;
        }
        String name = ViewText.column(key);
        IntPredicate means;
        if (name != null
                && (table.find(name).isEmpty()
                        || (aliasFirst
                                && plain.stream()
                                        .map(IndexColumn::name)
                                        .anyMatch(name::equalsIgnoreCase)))) {
            means = place -> plain.get(place).name().equalsIgnoreCase(name);
        } else if (name != null) {
            means = place -> plain.get(place).copies(name);
        } else {
            RexNode value = planned(key);
            means =
                    place ->
                            plain.get(place).expression() != null
                                    && ViewExpressions.value(
                                                    context,
                                                    table,
                                                    requireNonNull(plain.get(place).expression()))
                                            .equals(value);
        }
        return IntStream.range(0, plain.size()).filter(means).findFirst().orElse(-1);
    }

    private void aggregate(FunctionCallContext call, String name) {
        String function = ViewText.name(call);
        AggregateWord word = requireNonNull(AGGREGATES.get(function));
        boolean distinct = call.quantifier() != null && call.quantifier().DISTINCT() != null;
        if (call.filterClause() != null
                || call.arguments.size() > 1
                || (distinct && word == AggregateWord.SUM)) {
            throw unstorable(call);
        }
        if (call.arguments.isEmpty()) {
            columns.add(IndexColumn.countOfRows(name));
            return;
        }
        ExpressionContext argument = call.arguments.get(0);
        FunctionCallContext inner = ViewText.call(argument);
        if (inner != null && inner.arguments.size() == 1) {
            AggregateWord fused =
                    switch (ViewText.name(inner)) {
                        case "to_bitmap" -> AggregateWord.BITMAP_OF;
                        case "hll_hash" -> AggregateWord.HLL_OF;
                        default -> null;
                    };
            if (fused != null
                    && word != AggregateWord.COUNT
                    && fused.accepts(type(inner.arguments.get(0)))) {
                word = fused;
                argument = inner.arguments.get(0);
            }
        }
        if ((distinct && word == AggregateWord.COUNT) || function.equals("multi_distinct_count")) {
            word = distinctCount(call, type(argument));
        }
        IndexColumn column = column(name, argument, word);
        if (COMPARING.contains(function)
                && !ViewExpressions.comparesBytes(context, table, ViewText.of(argument))) {
            throw Positions.error(
                    call,
                    "A materialized view cannot store "
                            + SqlText.of(call)
                            + ", because it would not follow the collation. GROUP BY the value instead.");
        }
        columns.add(column);
        if (function.equals("avg")) {
            columns.add(column(name + "_count", argument, AggregateWord.COUNT));
        }
        if (word == AggregateWord.BITMAP_OF) {
            hidden.add(
                    new IndexColumn(
                            "__least_" + hidden.size(),
                            column.type(),
                            column.column(),
                            column.expression(),
                            AggregateWord.MIN,
                            true));
        }
    }

    private static AggregateWord distinctCount(FunctionCallContext call, SqlType type) {
        return Stream.of(
                        AggregateWord.BITMAP_UNION,
                        AggregateWord.HLL_UNION,
                        AggregateWord.BITMAP_OF)
                .filter(word -> word.accepts(type))
                .findFirst()
                .orElseThrow(
                        () ->
                                Positions.error(
                                        call,
                                        "A materialized view can count distinct integers, but not values of "
                                                + type
                                                + ". GROUP BY the value, or store ndv() of it for an estimate."));
    }

    private IndexColumn column(
            @Nullable String alias, ExpressionContext expression, @Nullable AggregateWord word) {
        String copied = ViewText.column(expression);
        String sql = ViewText.of(expression);
        SqlType converted = word == null ? null : conversion(word, type(expression));
        if (converted != null) {
            read(planned(expression));
            return IndexColumn.ofExpression(
                    requireNonNull(alias),
                    converted,
                    "CAST(" + sql + " AS " + converted + ")",
                    word);
        }
        if (copied != null) {
            ColumnDefinition source = table.storedColumn(copied);
            return IndexColumn.of(requireNonNullElse(alias, source.name()), source, word);
        }
        read(planned(expression));
        return IndexColumn.ofExpression(
                requireNonNullElse(alias, "__expr_" + columns.size()), type(expression), sql, word);
    }

    /** The type to which a query converts the argument of this aggregate, if it does. */
    private static @Nullable SqlType conversion(AggregateWord word, SqlType type) {
        if (word == AggregateWord.SUM && type.kind() == SqlType.Kind.BOOLEAN) {
            return SqlType.TINYINT;
        }
        return word == AggregateWord.HLL_OF && !type.holdsIntegers() && !type.holdsText()
                ? SqlType.STRING
                : null;
    }

    private SqlType type(ExpressionContext expression) {
        LogicalType planned = FlinkTypeFactory.toLogicalType(planned(expression).getType());
        SqlType type = placed(expression, () -> FlinkTypes.toSql(planned));
        if (!type.columnType().equals(ColumnTypes.of(planned))) {
            throw Positions.error(
                    expression, "A table cannot hold values of type " + planned + ". CAST them.");
        }
        return type;
    }

    private RexNode planned(ExpressionContext expression) {
        for (ParseTree node : Subtrees.of(expression)) {
            if (node instanceof FunctionCallContext call
                    && context.isAggregate(ViewText.name(call))) {
                throw unstorable(call);
            }
        }
        return placed(
                expression, () -> ViewExpressions.value(context, table, ViewText.of(expression)));
    }

    private void read(RexNode expression) {
        Rexes.columns(expression).forEach(column -> inputs.add(table.columnNames().get(column)));
    }

    private static UserError unstorable(FunctionCallContext call) {
        return Positions.error(
                call,
                "A materialized view cannot store "
                        + SqlText.of(call)
                        + " here. It stores sum, count, min, max, avg, bitmap_union, hll_union, ndv and count(DISTINCT), each outermost in its column and with no FILTER.");
    }

    /** The text that is planned is not the user's, so neither are the positions in it. */
    private static <T> T placed(ExpressionContext expression, Supplier<T> work) {
        try {
            return work.get();
        } catch (UserError error) {
            throw Positions.error(
                    expression,
                    "A materialized view cannot use "
                            + SqlText.of(expression)
                            + ". "
                            + Positions.unplaced(error));
        }
    }
}
