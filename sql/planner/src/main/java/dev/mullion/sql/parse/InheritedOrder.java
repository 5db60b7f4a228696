package dev.mullion.sql.parse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.apache.flink.shaded.guava33.com.google.common.collect.Iterables;

/** As in MySQL, a query that only filters and projects one ordered subquery keeps its order. */
final class InheritedOrder {
    private static final Set<SqlKind> DIRECTIONS =
            Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    private final SqlSelect inner;
    private final String alias;

    private InheritedOrder(SqlSelect inner, String alias) {
        this.inner = inner;
        this.alias = alias;
    }

    static void apply(SqlSelect outer) {
        if (!outer.hasOrderBy()
                && !outer.isDistinct()
                && outer.getGroup() == null
                && outer.getFrom() instanceof SqlCall from
                && from.getKind() == SqlKind.AS
                && from.operand(0) instanceof SqlSelect inner
                && inner.hasOrderBy()
                && (!inner.isDistinct() || ordersByItsColumns(inner))) {
            SqlNodeList order = requireNonNull(inner.getOrderList());
            InheritedOrder lifter =
                    new InheritedOrder(inner, from.<SqlIdentifier>operand(1).getSimple());
            SqlParserPos position = order.getParserPosition();
            outer.setOrderBy(
                    new SqlNodeList(order.stream().map(lifter::lifted).toList(), position));
        }
    }

    /**
     * A hidden column would make rows distinct that are not. The validator refuses such a query.
     */
    private static boolean ordersByItsColumns(SqlSelect select) {
        return requireNonNull(select.getOrderList()).stream()
                .map(InheritedOrder::undirected)
                .allMatch(key -> columnOf(key, select) >= 0);
    }

    /** The position of the result column that a key names or repeats, or -1. */
    private static int columnOf(SqlNode key, SqlSelect select) {
        return key instanceof SqlNumericLiteral ordinal
                ? ordinal.intValue(true) - 1
                : Iterables.indexOf(
                        select.getSelectList(),
                        item -> SqlUtil.stripAs(item).equalsDeep(key, Litmus.IGNORE));
    }

    private static SqlNode undirected(SqlNode key) {
        return key.isA(DIRECTIONS) ? undirected(((SqlCall) key).operand(0)) : key;
    }

    /** The key as the outer query reads it. A key that is no result column becomes a hidden one. */
    private SqlNode lifted(SqlNode key) {
        SqlParserPos position = key.getParserPosition();
        if (key.isA(DIRECTIONS)) {
            SqlCall directed = (SqlCall) key;
            return directed.getOperator().createCall(position, lifted(directed.operand(0)));
        }
        List<SqlNode> items = new ArrayList<>(inner.getSelectList());
        int index = columnOf(key, inner);
        if (index < 0) {
            index = items.size();
            items.add(Nodes.as(key, alias + "$order" + index));
            inner.setSelectList(new SqlNodeList(items, position));
        }
        SqlIdentifier field = ((SqlCall) items.get(index)).operand(1);
        return new SqlIdentifier(List.of(alias, field.getSimple()), position);
    }
}
