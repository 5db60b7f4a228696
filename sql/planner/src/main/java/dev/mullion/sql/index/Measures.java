package dev.mullion.sql.index;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.sql.rel.Plans;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.table.TableScan;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Finds a query's aggregates among the partial ones that an index stores. */
final class Measures {
    private final IndexColumns columns;
    private final TableScan plan;
    private final RexBuilder builder;

    Measures(IndexColumns columns, TableScan plan) {
        this.columns = columns;
        this.plan = plan;
        builder = columns.builder();
    }

    /**
     * @throws Mismatch if the measure cannot be computed from the index
     */
    Recipe partial(Measure measure) {
        List<RexNode> arguments = measure.arguments();
        if (measure.ignoresRepeats()
                && arguments.stream().allMatch(argument -> columns.find(argument).isPresent())) {
            return Recipe.unchanged(arguments).map(columns::translate);
        }
        AggregateKind kind = measure.kind();
        String name =
                measure.call().getAggregation().getName().toLowerCase(Locale.ROOT).replace("$", "");
        if (kind == null || arguments.size() > 1) {
            throw new Mismatch("cannot give " + name);
        }
        if (arguments.isEmpty()) {
            return new Recipe(Recipe.Step.ADD_COUNTS, List.of(rowCount()));
        }
        RexNode argument = arguments.get(0);
        if (measure.call().isDistinct() && !kind.ignoresRepeats()) {
            if (kind != AggregateKind.COUNT) {
                throw new Mismatch("cannot give " + name + " of distinct values");
            }
            return new Recipe(Recipe.Step.COUNT_MEMBERS, List.of(everyValue(argument)));
        }
        return switch (kind) {
            case COUNT ->
                    new Recipe(
                            Recipe.Step.ADD_COUNTS, List.of(stored(AggregateWord.COUNT, argument)));
            case SUM -> Recipe.unchanged(List.of(stored(AggregateWord.SUM, argument)));
            case AVG ->
                    new Recipe(
                            Recipe.Step.AVERAGE,
                            List.of(
                                    stored(AggregateWord.SUM, argument),
                                    stored(AggregateWord.COUNT, argument)));
            case MIN, MAX, BITMAP_UNION, HLL_UNION ->
                    Recipe.unchanged(
                            List.of(
                                    Plans.declared(
                                            builder,
                                            stored(AggregateWord.valueOf(kind.name()), argument),
                                            nullable(argument.getType()))));
            case BITMAP_OF ->
                    new Recipe(
                            Recipe.Step.UNITE_BITMAPS,
                            List.of(stored(AggregateWord.BITMAP_OF, argument)));
            case BITMAP_OF_BITS ->
                    new Recipe(Recipe.Step.UNITE_BITMAPS, List.of(everyValue(argument)));
            case HLL_OF ->
                    new Recipe(
                            Recipe.Step.UNITE_SKETCHES,
                            List.of(stored(AggregateWord.HLL_OF, argument)));
            default -> throw new Mismatch("cannot give " + name);
        };
    }

    /** A bitmap leaves out negative numbers, so the view's hidden minimum must rule them out. */
    private RexNode everyValue(RexNode argument) {
        RexNode bitmap = stored(AggregateWord.BITMAP_OF, argument);
        checkNoNegatives(argument);
        return bitmap;
    }

    private void checkNoNegatives(RexNode argument) {
        OptionalInt least = columns.position(AggregateWord.MIN, argument);
        if (least.isPresent()) {
            ColumnStatistics known = plan.statistics(least.getAsInt());
            if (plan.rows() == 0
                    || known.allNull()
                    || (known.min() instanceof Long min && min >= 0)) {
                return;
            }
        } else if (RexUtil.isNull(argument)) {
            return;
        } else if (isChoice(argument)) {
            branches(argument).forEach(this::checkNoNegatives);
            return;
        }
        throw new Mismatch("its bitmap may lack negative values of " + columns.describe(argument));
    }

    /** The aggregate of the argument over the rows that one row of the index stands for. */
    private RexNode stored(AggregateWord word, RexNode argument) {
        OptionalInt position = columns.position(word, argument);
        if (position.isPresent()) {
            if (word == AggregateWord.SUM && !plan.sumsFit()) {
                throw new Mismatch("a partial sum is too large for its type");
            }
            return columns.column(position.getAsInt());
        }
        if (isChoice(argument)) {
            return choice(word, (RexCall) Rexes.bare(argument));
        }
        Optional<RexNode> key = columns.find(argument);
        if (word == AggregateWord.COUNT && key.isPresent()) {
            RexNode rows = rowCount();
            return builder.makeCall(
                    nullable(rows.getType()),
                    SqlStdOperatorTable.CASE,
                    List.of(
                            builder.makeCall(SqlStdOperatorTable.IS_NULL, key.get()),
                            builder.makeNullLiteral(rows.getType()),
                            rows));
        }
        if (word == AggregateWord.SUM
                && Rexes.bare(argument) instanceof RexLiteral one
                && SqlTypeUtil.isIntType(one.getType())
                && Long.valueOf(1).equals(one.getValueAs(Long.class))) {
            return rowCount();
        }
        throw new Mismatch(
                "has no %s of %s"
                        .formatted(
                                word.name().replace("_OF", "").toLowerCase(Locale.ROOT),
                                columns.describe(argument)));
    }

    /** In {@code sum(if(city = 3, pv, 0))} all parts of a row take the same branch. */
    private RexNode choice(AggregateWord word, RexCall choice) {
        List<RexNode> operands = new ArrayList<>(choice.getOperands());
        List<Integer> neutral = new ArrayList<>();
        RelDataType type = null;
        for (int i = 0; i < operands.size(); i++) {
            RexNode operand = operands.get(i);
            if (RexUtil.isCasePredicate(choice, i)) {
                operands.set(i, columns.translate(operand));
            } else if (RexUtil.isNull(operand) || (word == AggregateWord.SUM && isZero(operand))) {
                neutral.add(i);
            } else {
                RexNode part = stored(word, operand);
                type = type == null ? nullable(part.getType()) : type;
                if (!SqlTypeUtil.equalSansNullability(type, part.getType())) {
                    throw new Mismatch(
                            "stores the branches of "
                                    + columns.describe(choice)
                                    + " in different types");
                }
                operands.set(i, part);
            }
        }
        if (type == null) {
            throw new Mismatch("has no aggregate of " + columns.describe(choice));
        }
        for (int i : neutral) {
            operands.set(
                    i,
                    RexUtil.isNull(operands.get(i))
                            ? builder.makeNullLiteral(type)
                            : builder.makeLiteral(BigDecimal.ZERO, type, true));
        }
        return builder.makeCall(type, SqlStdOperatorTable.CASE, operands);
    }

    private RexNode rowCount() {
        return columns.column(
                columns.position(AggregateWord.COUNT, null)
                        .orElseThrow(() -> new Mismatch("has no count of rows")));
    }

    private static boolean isChoice(RexNode argument) {
        return Rexes.bare(argument).isA(SqlKind.CASE);
    }

    private static Stream<RexNode> branches(RexNode argument) {
        RexCall choice = (RexCall) Rexes.bare(argument);
        return IntStream.range(0, choice.getOperands().size())
                .filter(i -> !RexUtil.isCasePredicate(choice, i))
                .mapToObj(choice.getOperands()::get);
    }

    private static boolean isZero(RexNode value) {
        return Rexes.bare(value) instanceof RexLiteral literal
                && SqlTypeUtil.isNumeric(literal.getType())
                && requireNonNull(literal.getValueAs(BigDecimal.class)).signum() == 0;
    }

    private RelDataType nullable(RelDataType type) {
        return builder.getTypeFactory().createTypeWithNullability(type, true);
    }
}
