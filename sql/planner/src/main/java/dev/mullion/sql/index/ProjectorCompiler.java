package dev.mullion.sql.index;

import static java.util.Objects.requireNonNull;

import dev.mullion.connector.FlinkTypes;
import dev.mullion.runtime.calc.CalcProjector;
import dev.mullion.sql.block.CalcCompiler;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Projector;
import dev.mullion.store.index.ViewCompiler;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.calcite.FlinkRexBuilder;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.types.logical.RowType;

/** Gives the store the generated code that fills a view. */
public final class ProjectorCompiler implements ViewCompiler {
    /** For the service loader. */
    public ProjectorCompiler() {}

    @Override
    public Projector compile(TableDefinition table, IndexDefinition view) {
        PlannerBase planner = PlanningContext.detached(ZoneId.of(view.zone())).planner();
        ViewExpressions planned = ViewExpressions.of(table, view);
        List<Integer> read = view.inputs().stream().map(table::position).toList();
        RowType input =
                (RowType)
                        FlinkTypes.schema(read.stream().map(table.columns()::get).toList())
                                .toPhysicalRowDataType()
                                .getLogicalType();
        RelDataType row = planner.getTypeFactory().buildRelNodeRowType(input);
        UnaryOperator<RexNode> overInputs =
                value ->
                        Rexes.substitute(
                                value, column -> RexInputRef.of(read.indexOf(column), row));
        List<IndexColumn> computed =
                view.columns().stream().filter(column -> column.expression() != null).toList();
        RexNode where = planned.where();
        return new CalcProjector(
                new CalcCompiler(
                                input,
                                new FlinkRexBuilder(planner.getTypeFactory()),
                                planner.getTableConfig(),
                                ProjectorCompiler.class.getClassLoader())
                        .compile(
                                where == null ? null : overInputs.apply(where),
                                computed.stream()
                                        .map(
                                                column ->
                                                        planned.expression(
                                                                requireNonNull(
                                                                        column.expression())))
                                        .map(overInputs)
                                        .toList()),
                computed.stream().map(column -> column.type().columnType()).toList());
    }
}
