package dev.mullion.sql.window;

import dev.mullion.columnar.window.Frame;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.FrameBoundContext;
import dev.mullion.sql.grammar.MullionParser.FrameContext;
import dev.mullion.sql.grammar.MullionParser.FrameExclusionContext;
import dev.mullion.sql.grammar.MullionParser.IntervalContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.parse.ExpressionBuilder;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.window.WrittenFrame.Bound;
import dev.mullion.sql.window.WrittenFrame.Measure;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads and checks a frame clause. */
final class FrameSyntax {
    private static final Map<String, Bound> INTERVAL_UNITS =
            Map.of(
                    "MICROSECOND", new Bound(Measure.SECONDS, new BigDecimal("0.000001")),
                    "MILLISECOND", new Bound(Measure.SECONDS, new BigDecimal("0.001")),
                    "SECOND", new Bound(Measure.SECONDS, BigDecimal.ONE),
                    "MINUTE", new Bound(Measure.SECONDS, BigDecimal.valueOf(60)),
                    "HOUR", new Bound(Measure.SECONDS, BigDecimal.valueOf(3_600)),
                    "DAY", new Bound(Measure.SECONDS, BigDecimal.valueOf(86_400)),
                    "WEEK", new Bound(Measure.SECONDS, BigDecimal.valueOf(604_800)),
                    "MONTH", new Bound(Measure.MONTHS, BigDecimal.ONE),
                    "QUARTER", new Bound(Measure.MONTHS, BigDecimal.valueOf(3)),
                    "YEAR", new Bound(Measure.MONTHS, BigDecimal.valueOf(12)));

    private final Frame.Unit unit;
    private final ExpressionBuilder expressions;

    private FrameSyntax(Frame.Unit unit, ExpressionBuilder expressions) {
        this.unit = unit;
        this.expressions = expressions;
    }

    static WrittenFrame read(@Nullable FrameContext frame, ExpressionBuilder expressions) {
        if (frame == null) {
            return WrittenFrame.DEFAULT;
        }
        FrameSyntax syntax =
                new FrameSyntax(
                        Frame.Unit.valueOf(frame.unit.getText().toUpperCase(Locale.ROOT)),
                        expressions);
        int startSide = side(frame.lower);
        int endSide = frame.upper == null ? 0 : side(frame.upper);
        if (startSide > endSide || startSide == 2 || endSide == -2) {
            throw Positions.error(
                    frame,
                    "The frame "
                            + SqlText.of(frame)
                            + " starts after it ends. Write its bounds in the order"
                            + " UNBOUNDED PRECEDING, n PRECEDING, CURRENT ROW, n FOLLOWING, UNBOUNDED FOLLOWING.");
        }
        return new WrittenFrame(
                syntax.unit,
                syntax.bound(frame.lower),
                frame.upper == null ? Bound.CURRENT_ROW : syntax.bound(frame.upper),
                exclusion(frame.frameExclusion()));
    }

    /** From -2 for UNBOUNDED PRECEDING, through 0 for CURRENT ROW, to 2 for UNBOUNDED FOLLOWING. */
    private static int side(FrameBoundContext bound) {
        if (bound.side == null) {
            return 0;
        }
        return (bound.side.getType() == MullionParser.PRECEDING ? -1 : 1)
                * (bound.expression() == null ? 2 : 1);
    }

    private Bound bound(FrameBoundContext bound) {
        if (bound.expression() == null) {
            return bound.side == null ? Bound.CURRENT_ROW : Bound.UNBOUNDED;
        }
        Bound distance =
                bound.expression() instanceof PlainContext plain
                                && plain.value() instanceof IntervalContext interval
                        ? interval(interval)
                        : new Bound(
                                Measure.NUMBER,
                                number(
                                        expressions.expression(bound.expression()),
                                        bound.expression()));
        boolean whole = distance.amount().stripTrailingZeros().scale() <= 0;
        boolean fits =
                unit == Frame.Unit.RANGE
                        ? whole || distance.measure() != Measure.MONTHS
                        : whole && distance.measure() == Measure.NUMBER;
        if (!fits) {
            throw Positions.error(
                    bound,
                    "The offset "
                            + SqlText.of(bound.expression())
                            + " is not a whole number of "
                            + (unit == Frame.Unit.RANGE
                                    ? "months. Count days instead."
                                    : unit + ". To go by values, use RANGE."));
        }
        return new Bound(
                distance.measure(),
                side(bound) < 0 ? distance.amount().negate() : distance.amount());
    }

    private Bound interval(IntervalContext interval) {
        ExpressionBuilder.Interval simple = expressions.interval(interval);
        String name = simple.unit().toUpperCase(Locale.ROOT);
        Bound one = INTERVAL_UNITS.get(name.replaceFirst("S$", ""));
        if (one == null) {
            throw Positions.error(
                    interval.unit,
                    "A frame cannot be measured in "
                            + name
                            + ". Use a unit from MICROSECOND to YEAR.");
        }
        return new Bound(
                one.measure(),
                one.amount().multiply(number(simple.count(), interval.expression())));
    }

    private BigDecimal number(SqlNode node, ExpressionContext offset) {
        BigDecimal number =
                expressions
                        .functions()
                        .folder()
                        .number(node)
                        .orElseThrow(
                                () ->
                                        Positions.error(
                                                offset,
                                                "The frame offset "
                                                        + SqlText.of(offset)
                                                        + " is not a constant number. Write one, such as 3."));
        if (number.signum() < 0) {
            throw Positions.error(
                    offset,
                    "The frame offset "
                            + number
                            + " is negative. Drop the sign, and swap PRECEDING and FOLLOWING.");
        }
        return number;
    }

    private static Frame.Exclusion exclusion(@Nullable FrameExclusionContext exclusion) {
        if (exclusion == null || exclusion.OTHERS() != null) {
            return Frame.Exclusion.NO_OTHERS;
        }
        if (exclusion.CURRENT() != null) {
            return Frame.Exclusion.CURRENT_ROW;
        }
        return exclusion.TIES() != null ? Frame.Exclusion.TIES : Frame.Exclusion.GROUP;
    }
}
