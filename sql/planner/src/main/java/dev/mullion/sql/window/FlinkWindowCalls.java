package dev.mullion.sql.window;

import java.util.Objects;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Gives the window calls in a statement that Flink's parser read our functions' types. Flink's
 * would truncate averages, wrap sums, and take LAG with a default to be never NULL.
 */
public final class FlinkWindowCalls {
    private FlinkWindowCalls() {}

    /** Changes a tree that is not yet validated, in place. */
    public static void adopt(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            list.stream().filter(Objects::nonNull).forEach(FlinkWindowCalls::adopt);
        } else if (node instanceof SqlCall call) {
            if (call.getKind() == SqlKind.OVER) {
                adoptFunction(call.operand(0));
            }
            call.getOperandList().stream()
                    .filter(Objects::nonNull)
                    .forEach(FlinkWindowCalls::adopt);
        }
    }

    private static void adoptFunction(SqlCall call) {
        if (call.getKind() == SqlKind.IGNORE_NULLS || call.getKind() == SqlKind.RESPECT_NULLS) {
            adoptFunction(call.operand(0));
        } else if (call instanceof SqlBasicCall basic && !hasStar(call)) {
            WindowFunction.named(call.getOperator().getName())
                    .filter(function -> function.takes(call.operandCount()))
                    .ifPresent(function -> basic.setOperator(new WindowOperator(function)));
        }
    }

    private static boolean hasStar(SqlCall call) {
        return call.getOperandList().stream()
                .anyMatch(operand -> operand instanceof SqlIdentifier name && name.isStar());
    }
}
