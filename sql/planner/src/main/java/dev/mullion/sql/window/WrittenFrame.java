package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.window.Frame;
import dev.mullion.udf.rows.ColumnTypes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;

/** A frame as the user wrote it, before the type of the sort key gives its intervals a size. */
record WrittenFrame(Frame.Unit unit, Bound start, Bound end, Frame.Exclusion exclusion) {
    static final WrittenFrame DEFAULT =
            new WrittenFrame(
                    Frame.Unit.RANGE,
                    Bound.UNBOUNDED,
                    Bound.CURRENT_ROW,
                    Frame.Exclusion.NO_OTHERS);

    private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

    enum Measure {
        UNBOUNDED,
        CURRENT_ROW,
        NUMBER,
        SECONDS,
        MONTHS
    }

    /** The amount is negative for PRECEDING. */
    record Bound(Measure measure, BigDecimal amount) {
        static final Bound UNBOUNDED = new Bound(Measure.UNBOUNDED, BigDecimal.ZERO);
        static final Bound CURRENT_ROW = new Bound(Measure.CURRENT_ROW, BigDecimal.ZERO);
    }

    Frame resolve(List<RelDataType> sortKeys) {
        Frame frame = new Frame(unit, resolve(start, sortKeys), resolve(end, sortKeys), exclusion);
        boolean allPeers = sortKeys.isEmpty() && unit == Frame.Unit.RANGE;
        boolean unbounded = start.equals(Bound.UNBOUNDED) && end.equals(Bound.UNBOUNDED);
        return (allPeers || unbounded) && exclusion == Frame.Exclusion.NO_OTHERS
                ? Frame.WHOLE_PARTITION
                : frame;
    }

    private Frame.Bound resolve(Bound bound, List<RelDataType> sortKeys) {
        if (bound.measure == Measure.UNBOUNDED || bound.measure == Measure.CURRENT_ROW) {
            return bound.measure == Measure.UNBOUNDED
                    ? Frame.Bound.UNBOUNDED
                    : Frame.Bound.CURRENT_ROW;
        }
        if (unit != Frame.Unit.RANGE) {
            return offset(bound.amount);
        }
        if (sortKeys.size() != 1) {
            throw new UserError(
                    "A RANGE frame with an offset needs exactly one ORDER BY key, and this window has "
                            + sortKeys.size()
                            + ". Use one key, or a ROWS or GROUPS frame.");
        }
        RelDataType key = sortKeys.get(0);
        if (bound.measure == Measure.NUMBER && SqlTypeUtil.isNumeric(key)) {
            return offset(bound.amount);
        }
        if (bound.measure == Measure.SECONDS && SqlTypeUtil.isDatetime(key)) {
            return offset(inUnitsOf(key, bound.amount));
        }
        if (bound.measure == Measure.MONTHS
                && (SqlTypeUtil.isDate(key) || key.getSqlTypeName() == SqlTypeName.TIMESTAMP)) {
            return new Frame.Bound(Frame.Bound.Kind.MONTHS, bound.amount);
        }
        throw new UserError(
                "This RANGE offset does not fit an ORDER BY key of type "
                        + key
                        + ". "
                        + remedy(bound, key));
    }

    private static String remedy(Bound bound, RelDataType key) {
        if (SqlTypeUtil.isNumeric(key)) {
            return "Write a number, such as 7 PRECEDING.";
        }
        if (!SqlTypeUtil.isDatetime(key)) {
            return "Order by a number, a date or a time, or use a ROWS or GROUPS frame.";
        }
        return bound.measure == Measure.MONTHS
                ? "To count months, order by a DATE or a DATETIME."
                : "Write an interval, such as INTERVAL 7 DAY PRECEDING.";
    }

    private static BigDecimal inUnitsOf(RelDataType key, BigDecimal seconds) {
        ColumnType type = ColumnTypes.of(FlinkTypeFactory.toLogicalType(key));
        return switch (type.kind()) {
            case DATE -> seconds.divide(SECONDS_PER_DAY, MathContext.DECIMAL128);
            case TIMESTAMP -> seconds.movePointRight(6);
            case NANO_TIMESTAMP -> seconds.movePointRight(9);
            // Flink keeps a TIME in milliseconds.
            default -> seconds.movePointRight(3);
        };
    }

    private static Frame.Bound offset(BigDecimal amount) {
        return new Frame.Bound(Frame.Bound.Kind.OFFSET, amount);
    }
}
