package dev.mullion.sql.function;

import dev.mullion.sql.job.RowValues;
import dev.mullion.udf.kernel.BoundKernel;
import dev.mullion.udf.kernel.ConstantKernel;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Computes VALUES lists while they are parsed, which spares Calcite's work on each of their cells.
 */
public final class ConstantFolder {
    /** A plain Java value, as in a query's result. */
    public record Value(@Nullable Object value, LogicalType type) {}

    private final Calls calls;

    public ConstantFolder(Calls calls) {
        this.calls = calls;
    }

    /**
     * The rows as literals, each column in one type; empty unless every cell folds to a literal.
     */
    public Optional<List<List<RexLiteral>>> rows(List<List<SqlNode>> rows) {
        List<List<RexLiteral>> folded =
                rows.stream().<List<RexLiteral>>map(row -> new ArrayList<>(row.size())).toList();
        for (int column = 0; column < rows.get(0).size(); column++) {
            List<RexNode> cells = new ArrayList<>();
            for (List<SqlNode> row : rows) {
                Optional<RexNode> cell = fold(row.get(column));
                if (cell.isEmpty()) {
                    return Optional.empty();
                }
                cells.add(cell.get());
            }
            List<RexNode> unified = new Conditionals(calls).unify(cells);
            for (int row = 0; row < rows.size(); row++) {
                if (!(unified.get(row) instanceof RexLiteral literal)) {
                    return Optional.empty();
                }
                folded.get(row).add(literal);
            }
        }
        return Optional.of(folded);
    }

    /** The value of a constant number, or of constant text that spells one. */
    public Optional<BigDecimal> number(SqlNode node) {
        return fold(node)
                .flatMap(
                        value ->
                                RexConstants.number(value)
                                        .or(
                                                () ->
                                                        RexConstants.text(value)
                                                                .filter(
                                                                        text ->
                                                                                text.matches(
                                                                                        "-?\\d+(\\.\\d+)?"))
                                                                .map(BigDecimal::new)));
    }

    /** The value of literals and our own functions of them; empty for any other expression. */
    public Optional<Value> value(SqlNode node) {
        return expand(node, ConstantFolder::isComputable)
                .map(
                        constant -> {
                            LogicalType type = FlinkTypeFactory.toLogicalType(constant.getType());
                            RowValues values =
                                    new RowValues(
                                            RowType.of(type),
                                            calls.session().getTableConfig().getLocalTimeZone(),
                                            false);
                            values.open(calls.session().getClassLoader());
                            return new Value(
                                    values.of(GenericRowData.of(new Object[] {compute(constant)}))[
                                            0],
                                    type);
                        });
    }

    private static boolean isComputable(RexNode node) {
        return node instanceof RexCall call
                ? (call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR) || kernel(call) != null)
                        && call.getOperands().stream().allMatch(ConstantFolder::isComputable)
                : node instanceof RexLiteral;
    }

    private static @Nullable Object compute(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return RexConstants.value((RexLiteral) node);
        }
        Object[] operands = call.getOperands().stream().map(ConstantFolder::compute).toArray();
        Function<Object[], @Nullable Object> kernel = kernel(call);
        return kernel == null ? new GenericArrayData(operands) : kernel.apply(operands);
    }

    private static @Nullable Function<Object[], @Nullable Object> kernel(RexCall call) {
        Object function =
                call.getOperator() instanceof BridgingSqlFunction bridge
                        ? bridge.getDefinition()
                        : null;
        if (function instanceof ConstantKernel constant) {
            return constant::eval;
        }
        return function instanceof BoundKernel bound ? bound::eval : null;
    }

    private Optional<RexNode> fold(SqlNode node) {
        return expand(node, RexLiteral.class::isInstance);
    }

    private Optional<RexNode> expand(SqlNode node, Predicate<RexNode> wanted) {
        if (node instanceof SqlCall call
                && call.getOperator() instanceof DialectOperator operator) {
            List<RexNode> operands =
                    call.getOperandList().stream()
                            .flatMap(operand -> expand(operand, wanted).stream())
                            .toList();
            return operands.size() == call.operandCount()
                    ? Optional.of(operator.expand(call, operands)).filter(wanted)
                    : Optional.empty();
        }
        return RexConstants.literal(calls.builder, node);
    }
}
