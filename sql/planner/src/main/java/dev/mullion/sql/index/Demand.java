package dev.mullion.sql.index;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the rest of a plan needs of one node, in expressions over that node's columns.
 *
 * @param values what must be computable for each row
 * @param facts conditions without which a row makes no difference to the result
 * @param measures if the rows are only aggregated, the aggregates; null if each row is needed
 */
record Demand(List<RexNode> values, List<RexNode> facts, @Nullable List<Measure> measures) {
    static Demand rows(List<RexNode> values) {
        return new Demand(values, List.of(), null);
    }

    /** The same demand of a node whose columns are these expressions. */
    Demand through(List<RexNode> columns) {
        UnaryOperator<List<RexNode>> substitute =
                list -> list.stream().map(each -> Rexes.substitute(each, columns::get)).toList();
        return new Demand(
                substitute.apply(values),
                substitute.apply(facts),
                measures == null
                        ? null
                        : measures.stream()
                                .map(
                                        measure ->
                                                new Measure(
                                                        measure.call(),
                                                        substitute.apply(measure.arguments())))
                                .toList());
    }

    /** The columns that the values and the measures read. */
    ImmutableBitSet columns() {
        return RelOptUtil.InputFinder.bits(expressions(), null);
    }

    /** The values, then the arguments of the measures. */
    List<RexNode> expressions() {
        return Stream.concat(
                        values.stream(),
                        aggregates().stream().flatMap(measure -> measure.arguments().stream()))
                .toList();
    }

    List<Measure> aggregates() {
        return measures == null ? List.of() : measures;
    }
}
