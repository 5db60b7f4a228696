package dev.mullion.sql.parse;

import dev.mullion.sql.dialect.DialectFunctions;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Gives a type to each result column that holds nothing but NULL, because Flink cannot carry an
 * untyped one. In a set operation this waits until all operands are known, as any may give the
 * type.
 */
final class NullColumns {
    private NullColumns() {}

    static BoundQuery typed(BoundQuery query, LogicalType type, DialectFunctions functions) {
        for (int column = 0; column < query.labels().size(); column++) {
            int index = column;
            if (items(query.node(), index)
                    .allMatch(item -> SqlUtil.isNullLiteral(item.operand(0), false))) {
                SqlOperator cast = functions.cast(type, true);
                items(query.node(), index)
                        .forEach(
                                item ->
                                        item.setOperand(
                                                0,
                                                cast.createCall(
                                                        item.getParserPosition(),
                                                        item.<SqlNode>operand(0))));
            }
        }
        return query;
    }

    /** The AS call of that column in each SELECT of the query. */
    private static Stream<SqlCall> items(SqlNode query, int column) {
        if (query instanceof SqlSelect select) {
            return Stream.of((SqlCall) select.getSelectList().get(column));
        }
        return ((SqlCall) query)
                .getOperandList().stream().flatMap(operand -> items(operand, column));
    }
}
