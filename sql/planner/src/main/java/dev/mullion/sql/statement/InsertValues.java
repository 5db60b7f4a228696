package dev.mullion.sql.statement;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.Hll;
import dev.mullion.columnar.text.NumberText;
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
import dev.mullion.sql.parse.SqlText;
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
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.commons.lang3.mutable.MutableBoolean;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Works out the cells of INSERT ... VALUES, each with its own type. Literals never reach the
 * planner; other expressions go there many at a time, and one that is repeated goes once.
 */
final class InsertValues {
    private static final int EXPRESSIONS_PER_PLAN = 200;

    private record Cell(List<@Nullable Object> row, int column, ExpressionContext expression) {}

    private final PlanningContext context;
    private final boolean setsInPlace;

    InsertValues(PlanningContext context) {
        this.context = context;
        this.setsInPlace = context.config().get(JobPlan.CONSTANTS_IN_PLACE);
    }

    List<List<@Nullable Object>> cells(List<List<ExpressionContext>> written, int width) {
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
        compute(List.copyOf(computed.values()));
        return rows;
    }

    private boolean fillIfPlain(Cell cell) {
        ValueContext value = cell.expression() instanceof PlainContext plain ? plain.value() : null;
        if (value instanceof TypedLiteralContext) {
            cell.row().set(cell.column(), Names.text(value.getStop()));
            return true;
        }
        Optional<Literals.Constant> literal =
                value instanceof CallContext call && setsInPlace
                        ? SetLiterals.constant(call.functionCall())
                        : Literals.constant(cell.expression());
        literal.ifPresent(constant -> cell.row().set(cell.column(), spelled(constant.value())));
        return literal.isPresent() || value instanceof DefaultValueContext;
    }

    /** A load takes dates as text. */
    private static @Nullable Object spelled(@Nullable Object value) {
        return value instanceof Temporal ? ResultText.of(value, new TimestampType()) : value;
    }

    /** Each group holds the cells with one text. */
    private void compute(List<List<Cell>> groups) {
        for (int start = 0; start < groups.size(); start += EXPRESSIONS_PER_PLAN) {
            List<List<Cell>> part =
                    groups.subList(start, Math.min(groups.size(), start + EXPRESSIONS_PER_PLAN));
            DialectQuery query =
                    context.values(
                            List.of(
                                    part.stream()
                                            .map(cells -> cells.get(0).expression())
                                            .toList()));
            if (part.stream().anyMatch(cells -> cells.size() > 1)
                    && variesByRow(query.getCalciteTree())) {
                compute(part.stream().flatMap(List::stream).map(List::of).toList());
                continue;
            }
            @Nullable Object[] values = JobPlan.collect(context.planner(), query, 1).get(0);
            List<ResultColumn> columns = ResultColumn.of(query);
            for (int i = 0; i < values.length; i++) {
                Object value = storable(values[i], columns.get(i).type(), part.get(i).get(0));
                part.get(i).forEach(cell -> cell.row().set(cell.column(), value));
            }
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
