package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.window.ForeignAggregate;
import dev.mullion.columnar.window.Frame;
import dev.mullion.columnar.window.FrameAggregate;
import dev.mullion.columnar.window.NthValue;
import dev.mullion.columnar.window.Shift;
import dev.mullion.columnar.window.WindowCall;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How far a call looks ahead, which rows must wait for, and how far back, which state must hold.
 */
final class CallReach {
    /** Beyond any time or position, yet far from overflowing when added to one. */
    private static final long FAR = 1L << 61;

    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long MAX_MONTHS = 12L * 100_000;

    private final StreamPlan plan;
    private final WindowCall call;
    private final @Nullable Frame frame;

    CallReach(StreamPlan plan, WindowCall call) {
        this.plan = plan;
        this.call = call;
        frame = frameOf(call);
    }

    static @Nullable Frame frameOf(WindowCall call) {
        if (call instanceof FrameAggregate aggregate) {
            return aggregate.frame();
        }
        if (call instanceof ForeignAggregate aggregate) {
            return aggregate.frame();
        }
        return call instanceof NthValue value ? value.frame() : null;
    }

    static boolean measuresTime(WindowCall call) {
        Frame frame = frameOf(call);
        return frame != null
                && frame.unit() == Frame.Unit.RANGE
                && (frame.start().hasOffset() || frame.end().hasOffset());
    }

    /** Holds back the rows that need a number of rows, groups or values after them. */
    void waitForRows(Timeline line) {
        if (call instanceof Shift shift) {
            waitForShift(shift, line);
        } else if (frame != null && frame.unit() != Frame.Unit.RANGE && offset(frame.end()) > 0) {
            long ahead = offset(frame.end());
            for (int p = 0; p < line.partitions(); p++) {
                line.waitFrom(
                        p,
                        frame.unit() == Frame.Unit.ROWS
                                ? (int) Math.max(0, line.end(p) - ahead)
                                : line.groupsBack(p, line.end(p), ahead));
            }
        }
    }

    /** Holds back the rows whose frame ends at a time that is still open. */
    void waitForTime(Timeline line) {
        if (frame == null || frame.unit() != Frame.Unit.RANGE || offset(frame.end()) <= 0) {
            return;
        }
        Frame.Bound end = frame.end();
        long ahead = offset(end);
        for (int p = 0; p < line.partitions(); p++) {
            for (int position = line.pastEnds[p]; position < line.readyEnds[p]; position++) {
                long time = line.times[position];
                long last =
                        end.kind() == Frame.Bound.Kind.MONTHS
                                ? plusMonths(time, ahead)
                                : time + ahead;
                if (last > line.closed) {
                    line.waitFrom(p, position);
                    line.readyTimes[p] = last;
                }
            }
        }
    }

    /**
     * Keeps the rows that later frames may tell apart. If a frame has no start, the rows before
     * those are in all of them.
     */
    void keepFrame(Timeline line) {
        if (frame == null) {
            return;
        }
        Frame.Bound bound =
                frame.start().equals(Frame.Bound.UNBOUNDED) ? frame.end() : frame.start();
        long back = Math.max(0, -offset(bound));
        if (bound.kind() == Frame.Bound.Kind.MONTHS) {
            back = Math.min(back, MAX_MONTHS) * 31 * MICROS_PER_DAY;
        }
        for (int p = 0; p < line.partitions(); p++) {
            int next = line.readyEnds[p];
            line.keepUntil(p, line.groupsBack(p, next, 0), Long.MIN_VALUE);
            if (back > 0) {
                switch (frame.unit()) {
                    case ROWS -> line.keepFrom(p, next - back);
                    case GROUPS -> line.keepFrom(p, line.groupsBack(p, next, back));
                    case RANGE -> keepRange(line, p, back);
                }
            }
        }
    }

    /** Keeps the rows that LAG or a value function may pick from before those of its frame. */
    void keepPicked(Timeline line) {
        if (call instanceof Shift shift) {
            OptionalLong offset = plan.window().constant(shift.offset());
            long back = offset.isEmpty() ? FAR : -steps(shift, offset.getAsLong());
            boolean[] nulls = line.sorted.column(shift.value()).nulls();
            for (int p = 0; p < line.partitions() && back > 0; p++) {
                if (shift.ignoreNulls()) {
                    line.keepValues(p, line.readyEnds[p] - 1, -1, back, nulls);
                } else {
                    line.keepFrom(p, line.readyEnds[p] - back);
                }
            }
        } else if (call instanceof NthValue value
                && value.frame().start().equals(Frame.Bound.UNBOUNDED)) {
            long count = plan.window().constant(value.nth()).orElse(FAR);
            boolean[] nulls =
                    value.ignoreNulls() ? line.sorted.column(value.value()).nulls() : null;
            for (int p = 0; p < line.partitions(); p++) {
                if (value.from() == NthValue.From.FIRST) {
                    line.keepValues(p, line.starts[p], 1, count, nulls);
                } else {
                    line.keepValues(p, line.keptStarts[p] - 1, -1, count, nulls);
                }
            }
        }
    }

    private static void keepRange(Timeline line, int p, long back) {
        int next = line.readyEnds[p];
        long nextTime = next < line.end(p) ? line.times[next] : line.closed + 1;
        int from = next;
        while (from > line.starts[p] && line.times[from - 1] >= nextTime - back) {
            from--;
        }
        line.keepUntil(p, from, from < next ? line.times[next - 1] + back : Long.MIN_VALUE);
    }

    private void waitForShift(Shift shift, Timeline line) {
        OptionalLong constant = plan.window().constant(shift.offset());
        if (constant.isPresent() && steps(shift, constant.getAsLong()) <= 0) {
            return;
        }
        LongColumn offsets = (LongColumn) line.sorted.column(shift.offset());
        boolean[] skipped = shift.ignoreNulls() ? line.sorted.column(shift.value()).nulls() : null;
        for (int p = 0; p < line.partitions(); p++) {
            int after = 0;
            for (int position = line.end(p) - 1; position >= line.pastEnds[p]; position--) {
                if (!offsets.isNull(position) && steps(shift, offsets.values()[position]) > after) {
                    line.waitFrom(p, position);
                }
                after += skipped != null && skipped[position] ? 0 : 1;
            }
        }
    }

    private static long steps(Shift shift, long offset) {
        long steps = Math.max(-FAR, Math.min(FAR, offset));
        return shift.direction() == Shift.Direction.LAG ? -steps : steps;
    }

    private static long offset(Frame.Bound bound) {
        BigDecimal far = BigDecimal.valueOf(FAR);
        return bound.offset().min(far).max(far.negate()).longValue();
    }

    private static long plusMonths(long time, long months) {
        long day = Math.floorDiv(time, MICROS_PER_DAY);
        long later =
                LocalDate.ofEpochDay(day).plusMonths(Math.min(months, MAX_MONTHS)).toEpochDay();
        return time + (later - day) * MICROS_PER_DAY;
    }
}
