package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser.AllColumnsContext;
import dev.mullion.sql.grammar.MullionParser.ColumnContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.LiteralContext;
import dev.mullion.sql.grammar.MullionParser.ParenthesizedContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.SelectExpressionContext;
import dev.mullion.sql.grammar.MullionParser.SelectItemContext;
import dev.mullion.sql.grammar.MullionParser.StringLiteralContext;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/** The result columns of a SELECT, with stars expanded, and the ways to refer to one of them. */
final class SelectList {
    /** A result column. It is built anew for each use. */
    private record Item(Column column, boolean aliased) {}

    private final List<Item> items = new ArrayList<>();
    private final Set<Column> underConstruction = new HashSet<>();

    void addColumn(Column column) {
        items.add(new Item(column, false));
    }

    void add(SelectItemContext item, Scope scope, ExpressionBuilder expressions) {
        if (item instanceof AllColumnsContext all) {
            expand(all, scope).forEach(this::addColumn);
            return;
        }
        SelectExpressionContext single = (SelectExpressionContext) item;
        String label =
                single.alias() == null ? label(single.expression()) : Names.of(single.alias());
        items.add(
                new Item(
                        new Column(label, position -> expressions.expression(single.expression())),
                        single.alias() != null));
    }

    List<String> labels() {
        return items.stream().map(item -> item.column().name()).toList();
    }

    List<String> aliases() {
        return items.stream().filter(Item::aliased).map(item -> item.column().name()).toList();
    }

    SqlNode build(int index, SqlParserPos position) {
        Column column = items.get(index).column();
        underConstruction.add(column);
        SqlNode node = column.at(position);
        underConstruction.remove(column);
        return node;
    }

    /** The index of the result column with this name. An item cannot refer to itself. */
    OptionalInt find(String name, SqlParserPos position) {
        int[] found =
                IntStream.range(0, items.size())
                        .filter(
                                i ->
                                        items.get(i).column().isNamed(name)
                                                && !underConstruction.contains(
                                                        items.get(i).column()))
                        .toArray();
        for (int i = 1; i < found.length; i++) {
            if (!build(found[i], position).equalsDeep(build(found[0], position), Litmus.IGNORE)) {
                throw Positions.error(
                        position,
                        "'"
                                + name
                                + "' is ambiguous: several result columns have that name. Use a position or another alias.");
            }
        }
        return Arrays.stream(found).findFirst();
    }

    /** The index of the result column that a whole number in GROUP BY or ORDER BY stands for. */
    OptionalInt ordinal(ExpressionContext expression) {
        return ordinal(expression, items.size());
    }

    static OptionalInt ordinal(ExpressionContext expression, int count) {
        if (!(expression instanceof PlainContext plain
                && plain.value() instanceof LiteralContext literal
                && literal.INTEGER_NUMBER() != null)) {
            return OptionalInt.empty();
        }
        BigInteger ordinal = new BigInteger(literal.getText());
        if (ordinal.signum() == 0 || ordinal.compareTo(BigInteger.valueOf(count)) > 0) {
            throw Positions.error(
                    expression,
                    "Position " + ordinal + " is not in the select list. Use 1 to " + count + ".");
        }
        return OptionalInt.of(ordinal.intValue() - 1);
    }

    /** The parts of the name, if the expression is nothing but a column. */
    static List<String> columnName(ExpressionContext expression) {
        if (!(expression instanceof PlainContext plain)) {
            return List.of();
        }
        if (plain.value() instanceof ParenthesizedContext inner && inner.expression().size() == 1) {
            return columnName(inner.expression(0));
        }
        return plain.value() instanceof ColumnContext column
                ? Names.parts(column.qualifiedName())
                : List.of();
    }

    private static String label(ExpressionContext expression) {
        List<String> column = columnName(expression);
        if (!column.isEmpty()) {
            return column.get(column.size() - 1);
        }
        return expression instanceof PlainContext plain
                        && plain.value() instanceof StringLiteralContext string
                ? Names.text(string.getStop())
                : SqlText.of(expression);
    }

    private static List<Column> expand(AllColumnsContext all, Scope scope) {
        SqlParserPos position = Positions.of(all);
        if (scope.relation().node() == null) {
            throw Positions.error(all, "* needs a FROM clause.");
        }
        List<Column> columns =
                new ArrayList<>(
                        all.qualifiedName() == null
                                ? scope.relation().columns()
                                : scope.columnsOf(Names.parts(all.qualifiedName()), position));
        if (all.identifierList() != null) {
            for (IdentifierContext excepted : all.identifierList().identifier()) {
                String name = Names.of(excepted);
                if (!columns.removeIf(column -> column.isNamed(name))) {
                    throw scope.unknownColumn(List.of(name), List.of(), Positions.of(excepted));
                }
            }
            if (columns.isEmpty()) {
                throw Positions.error(all, "EXCEPT leaves no column to select.");
            }
        }
        return columns;
    }
}
