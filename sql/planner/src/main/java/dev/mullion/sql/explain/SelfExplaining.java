package dev.mullion.sql.explain;

import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexLiteral;

/** A physical node that writes its own lines of EXPLAIN, which only its first input follows. */
public interface SelfExplaining {
    /** The node's lines from the top down. Each is printed beneath the one before it. */
    List<Step> steps(Surroundings surroundings);

    /** A constant, as the other lines write it. */
    static String literal(RexLiteral literal) {
        return ExpressionText.literal(literal);
    }

    /**
     * One line.
     *
     * @param text such as {@code Sort: staff.team, staff.pay DESC}
     * @param id the step under which operators report {@link dev.mullion.runtime.meter.Figure}s,
     *     such as {@code getId() + ".sort"}
     */
    record Step(String text, String id) {}

    /** What the rest of the plan tells a node. */
    interface Surroundings {
        /** The input's columns as the user knows them, such as {@code staff.team}. */
        List<String> inputColumns();

        /** An aggregate of the input, such as {@code sum(staff.pay)}. */
        String call(AggregateCall call);

        /** Numbers the slice below an exchange, and returns {@code slice: 2; workers: 4}. */
        String nextSlice();

        int workers();
    }
}
