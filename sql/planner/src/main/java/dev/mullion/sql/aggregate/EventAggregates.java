package dev.mullion.sql.aggregate;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Funnel;
import dev.mullion.columnar.text.TimeText;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.Types;
import dev.mullion.udf.aggregates.RetentionFlags;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Funnels and retention. A row's conditions become the bits of one integer. */
record EventAggregates(Aggregates call, Calls calls) {
    private static final int MAX_CONDITIONS = Long.SIZE - 1;

    /** More than lies between any two dates. */
    private static final double MAX_SECONDS = 1e12;

    static void register(AggregateTable table) {
        table.add(
                "window_funnel",
                4,
                3 + MAX_CONDITIONS,
                (call, all) -> new EventAggregates(call, call.calls()).funnel(all));
        table.add(
                "retention",
                1,
                MAX_CONDITIONS,
                (call, all) -> new EventAggregates(call, call.calls()).retention(all));
    }

    private RexNode funnel(List<RexNode> arguments) {
        double seconds = call.number(arguments.get(0), "window", 0, MAX_SECONDS);
        String modeName = call.text(arguments.get(1), "mode", "default");
        Funnel.Mode mode =
                Arrays.stream(Funnel.Mode.values())
                        .filter(each -> each.name().equalsIgnoreCase(modeName))
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        call.badSetting(
                                                arguments.get(1),
                                                "mode",
                                                "'default', 'deduplication', 'fixed' or 'increase'"));
        RexNode time = arguments.get(2);
        if (Family.of(time).isNumeric()) {
            throw new UserError(
                    "The third argument of window_funnel() must be a date or a time, not "
                            + Types.name(time.getType())
                            + ". For seconds since 1970, use from_unixtime(x).");
        }
        List<RexNode> steps = arguments.subList(3, arguments.size());
        RexNode length =
                call.add(
                        new Funnel(Math.round(seconds * 1e6), mode, steps.size()),
                        calls.types.of(SqlTypeName.INTEGER),
                        calls.cast(time, calls.types.datetime(TimeText.MAX_PRECISION)),
                        bits(steps));
        return call.orElse(length, calls.integer(0));
    }

    private RexNode retention(List<RexNode> conditions) {
        RexNode seen = call.add(AggregateKind.BIT_OR, integer(), bits(conditions));
        return calls.function(
                "retention_flags",
                new RetentionFlags(conditions.size()),
                calls.types.array(calls.types.of(SqlTypeName.BOOLEAN)),
                List.of(seen));
    }

    /** NULL if any condition is. */
    private RexNode bits(List<RexNode> conditions) {
        RexNode bits = calls.constant(0, integer());
        for (int bit = 0; bit < conditions.size(); bit++) {
            RexNode flag =
                    calls.cast(calls.cast(conditions.get(bit), SqlTypeName.BOOLEAN), integer());
            bits =
                    calls.flink(
                            SqlStdOperatorTable.PLUS,
                            bits,
                            calls.flink(
                                    SqlStdOperatorTable.MULTIPLY,
                                    flag,
                                    calls.constant(1L << bit, integer())));
        }
        return bits;
    }

    private RelDataType integer() {
        return calls.types.of(SqlTypeName.BIGINT);
    }
}
