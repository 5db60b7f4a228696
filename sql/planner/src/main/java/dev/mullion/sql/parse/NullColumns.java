package dev.mullion.sql.parse;

import dev.mullion.sql.function.DialectFunctions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import java.util.stream.Stream;

/**
 * Gives a type to each result column that holds nothing but NULL, because Flink cannot carry an
 * untyped one. In a set operation this waits until all operands are known, as any may give the type.
 */
final class NullColumns {
    private NullColumns() {}

    static BoundQuery typed(BoundQuery query, LogicalType type, DialectFunctions functions) {
        for (int column = 0; column < query.labels().size(); column++) {
            int index = column;
            if (cells(query.node(), index).allMatch(cell -> SqlUtil.isNullLiteral(cell.value(), false))) {
                SqlOperator cast = functions.cast(type, true);
                cells(query.node(), index).forEach(cell -> cell.holder().setOperand(cell.index(), cast.createCall(cell.value().getParserPosition(), cell.value())));
            }
        }
        return query;
    }

    private record Cell(SqlCall holder, int index) {
        SqlNode value() {
            return holder.operand(index);
        }
    }

    private static Stream<Cell> cells(SqlNode query, int column) {
        if (query instanceof SqlSelect select) {
            return Stream.of(new Cell((SqlCall) select.getSelectList().get(column), 0));
        }
        Stream<SqlNode> parts = ((SqlCall) query).getOperandList().stream();
        return query.getKind() == SqlKind.VALUES ? parts.map(row -> new Cell((SqlCall) row, column)) : parts.flatMap(operand -> cells(operand, column));
    }
}
