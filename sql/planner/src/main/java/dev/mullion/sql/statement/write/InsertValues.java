package dev.mullion.sql.statement.write;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.text.NumberText;
import dev.mullion.sql.function.ConstantFolder;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.CallContext;
import dev.mullion.sql.grammar.MullionParser.DefaultValueContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.TypedLiteralContext;
import dev.mullion.sql.grammar.MullionParser.ValueContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.job.ResultText;
import dev.mullion.sql.parse.Literals;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Subtrees;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.load.Load;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.commons.lang3.mutable.MutableBoolean;
import org.apache.flink.calcite.shaded.com.google.common.base.Suppliers;
import org.apache.flink.calcite.shaded.com.google.common.collect.FluentIterable;
import org.apache.flink.calcite.shaded.com.google.common.collect.Iterables;
import org.apache.flink.calcite.shaded.com.google.common.collect.Lists;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Works out the cells of INSERT ... VALUES, each with its own type, some thousands at a time.
 * Literals and our own functions of them are computed here. Other expressions go to the planner
 * many at a time, and one that is repeated goes once.
 */
final class InsertValues {
    private static final int CELLS_AT_ONCE = 1 << 15;
    private static final int EXPRESSIONS_PER_PLAN = 200;

    private record Cell(List<@Nullable Object> row, int column, ExpressionContext expression) {
        void set(@Nullable Object value, LogicalType type) {
            row.set(column, storable(value, type, this));
        }
    }

    private final PlanningContext context;
    private final boolean inPlace;
    private final Supplier<Function<ExpressionContext, Optional<ConstantFolder.Value>>> folder;

    InsertValues(PlanningContext context) {
        this.context = context;
        this.inPlace = context.config().get(JobPlan.CONSTANTS_IN_PLACE);
        this.folder = Suppliers.memoize(context::folder);
    }

    Iterable<List<@Nullable Object>> cells(Iterable<List<ExpressionContext>> written, int width) {
        return FluentIterable.from(Iterables.partition(written, 1 + CELLS_AT_ONCE / width))
                .transformAndConcat(some -> compute(some, width));
    }

    private List<List<@Nullable Object>> compute(List<List<ExpressionContext>> written, int width) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Map<String, List<Cell>> computed = new LinkedHashMap<>();
        for (List<ExpressionContext> expressions : written) {
            List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(width, Load.DEFAULT));
            for (int column = 0; column < expressions.size(); column++) {
                Cell cell = new Cell(row, column, expressions.get(column));
                if (!fillIfPlain(cell)) {
                    computed.computeIfAbsent(
                                    SqlText.of(cell.expression()), text -> new ArrayList<>())
                            .add(cell);
                }
            }
            rows.add(row);
        }
        plan(computed.values().stream().filter(cells -> !fillIfConstant(cells)).toList());
        return rows;
    }

    private boolean fillIfConstant(List<Cell> cells) {
        Optional<ConstantFolder.Value> constant =
                inPlace ? folder.get().apply(cells.get(0).expression()) : Optional.empty();
        constant.ifPresent(value -> cells.forEach(cell -> cell.set(value.value(), value.type())));
        return constant.isPresent();
    }

    private boolean fillIfPlain(Cell cell) {
        ValueContext value = cell.expression() instanceof PlainContext plain ? plain.value() : null;
        if (value instanceof TypedLiteralContext) {
            cell.row().set(cell.column(), Names.text(value.getStop()));
            return true;
        }
        Optional<Literals.Constant> literal =
                value instanceof CallContext call && inPlace
                        ? ObjectLiterals.constant(call.functionCall())
                        : Literals.constant(cell.expression());
        literal.ifPresent(constant -> cell.row().set(cell.column(), spelled(constant.value())));
        return literal.isPresent() || value instanceof DefaultValueContext;
    }

    /** A load takes dates as text. */
    private static @Nullable Object spelled(@Nullable Object value) {
        return value instanceof Temporal ? ResultText.of(value, new TimestampType()) : value;
    }

    /** Each group holds the cells with one text. */
    private void plan(List<List<Cell>> groups) {
        for (List<List<Cell>> part : Lists.partition(groups, EXPRESSIONS_PER_PLAN)) {
            DialectQuery query =
                    context.values(
                            List.of(
                                    part.stream()
                                            .map(cells -> cells.get(0).expression())
                                            .toList()));
            if (part.stream().anyMatch(cells -> cells.size() > 1)
                    && variesByRow(query.getCalciteTree())) {
                Map<Boolean, List<List<Cell>>> repeated =
                        part.stream()
                                .collect(Collectors.partitioningBy(InsertValues::isOftenRepeated));
                requireNonNull(repeated.get(true)).forEach(this::drawForEach);
                plan(
                        requireNonNull(repeated.get(false)).stream()
                                .flatMap(List::stream)
                                .map(List::of)
                                .toList());
                continue;
            }
            @Nullable Object[] values = JobPlan.collect(context.planner(), query, 1).get(0);
            List<ResultColumn> columns = ResultColumn.of(query);
            for (int i = 0; i < values.length; i++) {
                for (Cell cell : part.get(i)) {
                    cell.set(values[i], columns.get(i).type());
                }
            }
        }
    }

    /** A subquery would be run once for all the rows. */
    private static boolean isOftenRepeated(List<Cell> cells) {
        return cells.size() > EXPRESSIONS_PER_PLAN
                && Subtrees.ofRule(cells.get(0).expression(), MullionParser.RULE_query).isEmpty();
    }

    private void drawForEach(List<Cell> cells) {
        ExpressionContext expression = cells.get(0).expression();
        DialectQuery query =
                context.query(
                        new SplicedQuery(expression)
                                .sql("SELECT")
                                .copy(expression)
                                .sql("FROM numbers('number' = " + cells.size() + ")")
                                .parse());
        List<@Nullable Object[]> values = JobPlan.collect(context.planner(), query, cells.size());
        LogicalType type = ResultColumn.of(query).get(0).type();
        for (int i = 0; i < cells.size(); i++) {
            cells.get(i).set(values.get(i)[0], type);
        }
    }

    /** Whether the plan calls a function such as rand() or uuid(). */
    private static boolean variesByRow(RelNode plan) {
        MutableBoolean found = new MutableBoolean();
        plan.accept(
                new RexShuttle() {
                    @Override
                    public RexNode visitCall(RexCall call) {
                        found.setValue(found.isTrue() || !call.getOperator().isDeterministic());
                        return super.visitCall(call);
                    }

                    @Override
                    public RexNode visitSubQuery(RexSubQuery query) {
                        found.setValue(found.isTrue() || variesByRow(query.rel));
                        return super.visitSubQuery(query);
                    }
                });
        return found.isTrue() || plan.getInputs().stream().anyMatch(InsertValues::variesByRow);
    }

    private static @Nullable Object storable(@Nullable Object value, LogicalType type, Cell cell) {
        if (value == null
                || value instanceof BigDecimal
                || value instanceof Double
                || value instanceof Boolean
                || value instanceof byte[]
                || value instanceof Bitmap64
                || value instanceof Hll) {
            return value;
        }
        if (value instanceof Float number && Float.isFinite(number)) {
            return Double.valueOf(NumberText.format(number));
        }
        if (!type.getChildren().isEmpty()) {
            throw Positions.error(
                    cell.expression(),
                    "No column can hold a value of type " + type.asSummaryString() + ".");
        }
        return type.is(LogicalTypeFamily.INTEGER_NUMERIC)
                ? (Object) ((Number) value).longValue()
                : ResultText.of(value, type);
    }
}
