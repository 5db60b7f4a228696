package dev.mullion.sql.window;

import dev.mullion.columnar.window.Frame;
import dev.mullion.sql.aggregate.OwnAggregate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * One window function with its operands. In a {@link WindowSpec} each operand is a column of the
 * input or a literal.
 *
 * @param function our function, or null if {@code operator} is an {@link OwnAggregate} or runs as
 *     Flink's code
 */
record Call(
        @Nullable WindowFunction function,
        SqlAggFunction operator,
        List<RexNode> arguments,
        @Nullable RexNode filter,
        CallDetails.Flags flags,
        Frame frame,
        RelDataType type,
        @Nullable String alias) {
    Call as(@Nullable String name) {
        return new Call(function, operator, arguments, filter, flags, frame, type, name);
    }

    String sqlName() {
        return operator.getName().toLowerCase(Locale.ROOT).replace("$", "");
    }

    /** What EXPLAIN calls the result. */
    String columnName() {
        return alias == null ? sqlName() + "()" : alias;
    }

    List<RexNode> operands() {
        List<RexNode> operands = new ArrayList<>(arguments);
        if (filter != null) {
            operands.add(filter);
        }
        return operands;
    }

    Call withOperands(UnaryOperator<RexNode> change) {
        return new Call(
                function,
                operator,
                arguments.stream().map(change).toList(),
                filter == null ? null : change.apply(filter),
                flags,
                frame,
                type,
                alias);
    }

    /** Whether the call gives the same in whatever order a partition is sorted. */
    boolean ignoresOrder() {
        boolean unordered =
                operator instanceof OwnAggregate own
                        ? !own.aggregation().isOrdered()
                        : function != null && function.family == WindowFunction.Family.AGGREGATE;
        return unordered && frame.equals(Frame.WHOLE_PARTITION);
    }

    /** What a row of a stream must wait for, from the least to the most. */
    enum LookAhead {
        NONE,
        TIME,
        ROWS,
        TO_THE_END;

        static LookAhead of(Collection<Call> calls) {
            return calls.stream().map(Call::lookAhead).max(Comparator.naturalOrder()).orElse(NONE);
        }
    }

    LookAhead lookAhead() {
        if (function == WindowFunction.NTILE
                || function == WindowFunction.PERCENT_RANK
                || function == WindowFunction.CUME_DIST
                || frame.end().equals(Frame.Bound.UNBOUNDED)) {
            return LookAhead.TO_THE_END;
        }
        if (function == WindowFunction.LEAD || (function == WindowFunction.LAG && mayLookAhead())) {
            return LookAhead.ROWS;
        }
        if (frame.end().offset().signum() <= 0) {
            return LookAhead.NONE;
        }
        return frame.unit() == Frame.Unit.RANGE ? LookAhead.TIME : LookAhead.ROWS;
    }

    private boolean mayLookAhead() {
        return arguments.size() > 1
                && !(arguments.get(1) instanceof RexLiteral offset
                        && offset.getValue() instanceof BigDecimal rows
                        && rows.signum() >= 0);
    }

    /** Whether the call is a rank that the rows after it have no part in. */
    boolean isPlainRank() {
        return arguments.isEmpty()
                && (function == WindowFunction.ROW_NUMBER
                        || function == WindowFunction.RANK
                        || function == WindowFunction.DENSE_RANK);
    }
}
