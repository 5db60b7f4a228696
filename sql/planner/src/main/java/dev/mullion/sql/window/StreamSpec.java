package dev.mullion.sql.window;

import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.runtime.window.WindowSteps;
import dev.mullion.sql.explain.SelfExplaining.Step;
import dev.mullion.sql.explain.SelfExplaining.Surroundings;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;

/** A window over a stream, and the way in which it runs. */
record StreamSpec(WindowSpec window, Mode mode, TimeUse time) {

    /** What becomes of the event time that orders the window. */
    enum TimeUse {
        DROPPED,
        PASSED_ON,
        /** An operator above waits for the watermark. */
        AWAITED
    }

    StreamSpec awaited() {
        return time == TimeUse.DROPPED ? this : new StreamSpec(window, mode, TimeUse.AWAITED);
    }

    /** The way for an input that only grows. */
    static Mode modeOf(WindowSpec spec, RelDataType input) {
        if (spec.order().isEmpty()
                || spec.order().get(0).getDirection().isDescending()
                || spec.lookAhead() == Call.LookAhead.TO_THE_END) {
            return Mode.CHANGELOG;
        }
        RelDataType key = input.getFieldList().get(spec.order().get(0).getFieldIndex()).getType();
        if (FlinkTypeFactory.isRowtimeIndicatorType(key)) {
            return Mode.EVENT_TIME;
        }
        return FlinkTypeFactory.isProctimeIndicatorType(key)
                ? Mode.PROCESSING_TIME
                : Mode.CHANGELOG;
    }

    /** A time attribute stays one only if its rows keep ahead of the watermark. */
    RelDataType rowType(RelNode input) {
        FlinkTypeFactory types = (FlinkTypeFactory) input.getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row = types.builder();
        for (RelDataTypeField field : window.rowType(input).getFieldList()) {
            RelDataType type = field.getType();
            boolean plain = !FlinkTypeFactory.isTimeIndicatorType(type) || staysAttribute(field);
            row.add(
                    field.getName(),
                    plain
                            ? type
                            : types.createTypeWithNullability(
                                    types.createSqlType(type.getSqlTypeName(), type.getPrecision()),
                                    type.isNullable()));
        }
        return row.build();
    }

    boolean holdsWatermark() {
        return mode == Mode.EVENT_TIME
                && time != TimeUse.DROPPED
                && window.lookAhead() != Call.LookAhead.NONE;
    }

    List<Step> steps(RelNode node, Surroundings surroundings) {
        return new WindowLines(window, surroundings.inputColumns())
                .streamSteps(
                        new WindowSteps(node.getId(), node.getInput(0).getId()),
                        kind(),
                        surroundings);
    }

    /** For Flink's plans and its web page. */
    String describe(RelNode node) {
        WindowLines lines = new WindowLines(window, node.getInput(0).getRowType().getFieldNames());
        return "Window(" + lines.calls() + "; " + kind() + ")";
    }

    private String kind() {
        TopRows.Limit limit = window.limit();
        return switch (mode) {
            case EVENT_TIME ->
                    "append-only, by event time"
                            + (holdsWatermark() ? "; holds the watermark back" : "");
            case PROCESSING_TIME -> "append-only, by processing time";
            case CHANGELOG -> "changelog" + (limit == null ? "" : " of the top " + limit.rows());
        };
    }

    private boolean staysAttribute(RelDataTypeField field) {
        if (mode == Mode.CHANGELOG || field.getIndex() >= window.passed().size()) {
            return false;
        }
        if (FlinkTypeFactory.isProctimeIndicatorType(field.getType())) {
            return true;
        }
        return mode == Mode.EVENT_TIME
                ? window.passed().get(field.getIndex()) == window.order().get(0).getFieldIndex()
                : window.lookAhead() == Call.LookAhead.NONE;
    }
}
