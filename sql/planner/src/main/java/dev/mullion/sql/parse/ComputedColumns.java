package dev.mullion.sql.parse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** The columns of a subquery that computes a select list, and more, for a query around it. */
final class ComputedColumns {
    private final String alias;
    private final List<SqlNode> expressions;
    private final List<String> fields;
    private final SqlParserPos position;

    ComputedColumns(String alias, List<SqlNode> items, List<String> fields, SqlParserPos position) {
        this.alias = alias;
        this.expressions = new ArrayList<>(items);
        this.fields = new ArrayList<>(fields);
        this.position = position;
    }

    SqlNode column(int index) {
        return new SqlIdentifier(List.of(alias, fields.get(index)), position);
    }

    /** The column that holds the expression, which is added if need be. */
    SqlNode add(SqlNode expression) {
        return find(expression)
                .orElseGet(
                        () -> {
                            expressions.add(expression);
                            fields.add(alias + "$" + fields.size());
                            return column(fields.size() - 1);
                        });
    }

    /** The expression over the columns that there are, as an ORDER BY after DISTINCT must be. */
    SqlNode fromItems(SqlNode expression) {
        return requireNonNull(
                expression.accept(
                        new SqlShuttle() {
                            @Override
                            public @Nullable SqlNode visit(SqlCall call) {
                                Optional<SqlNode> column = find(call);
                                if (column.isEmpty()
                                        && (call.getOperator().isAggregator()
                                                || call.getKind() == SqlKind.OVER)) {
                                    throw notSelected(call);
                                }
                                return column.orElseGet(() -> super.visit(call));
                            }

                            @Override
                            public SqlNode visit(SqlIdentifier name) {
                                return find(name).orElseThrow(() -> notSelected(name));
                            }
                        }));
    }

    /** Makes the select compute the columns, and returns it as a table of FROM. */
    SqlNode selectedIn(SqlSelect select) {
        select.setSelectList(Nodes.aliased(expressions, fields));
        return Nodes.as(select, alias);
    }

    private Optional<SqlNode> find(SqlNode expression) {
        return IntStream.range(0, expressions.size())
                .filter(i -> expressions.get(i).equalsDeep(expression, Litmus.IGNORE))
                .mapToObj(this::column)
                .findFirst();
    }

    private static RuntimeException notSelected(SqlNode node) {
        return Positions.error(
                node.getParserPosition(),
                "With DISTINCT, ORDER BY can use only result columns. Add this to the select list.");
    }
}
