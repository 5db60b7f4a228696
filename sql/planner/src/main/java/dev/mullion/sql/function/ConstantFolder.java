package dev.mullion.sql.function;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/**
 * Computes VALUES lists while they are parsed, which spares Calcite's work on each of their cells.
 */
public final class ConstantFolder {
    private final Calls calls;

    ConstantFolder(Calls calls) {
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
                                Constants.number(value)
                                        .or(
                                                () ->
                                                        Constants.text(value)
                                                                .filter(
                                                                        text ->
                                                                                text.matches(
                                                                                        "-?\\d+(\\.\\d+)?"))
                                                                .map(BigDecimal::new)));
    }

    private Optional<RexNode> fold(SqlNode node) {
        if (node instanceof SqlCall call
                && call.getOperator() instanceof DialectOperator operator) {
            List<RexNode> operands =
                    call.getOperandList().stream()
                            .flatMap(operand -> fold(operand).stream())
                            .toList();
            return operands.size() == call.operandCount()
                    ? Optional.of(operator.expand(call, operands))
                            .filter(RexLiteral.class::isInstance)
                    : Optional.empty();
        }
        return Constants.literal(calls.builder, node);
    }
}
