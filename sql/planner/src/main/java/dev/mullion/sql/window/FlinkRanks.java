package dev.mullion.sql.window;

import dev.mullion.columnar.exchange.TopRows;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.metadata.FlinkRelMetadataQuery;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalRank;
import org.apache.flink.table.planner.plan.utils.WindowUtil;
import org.apache.flink.table.runtime.operators.rank.ConstantRankRange;
import org.apache.flink.table.runtime.operators.rank.RankType;

/**
 * Hands a limited ROW_NUMBER to Flink where its operators offer more. Its deduplication has a key
 * and keeps the time attribute, as temporal joins and upsert sinks need. Its top rows of a time
 * window are put out once, and their state is dropped.
 */
final class FlinkRanks {

    private FlinkRanks() {}

    /** The window itself, or Flink's node for it. */
    static RelNode handOver(LogicalWindowNode window, TrialPlans trial) {
        WindowSpec spec = window.spec;
        TopRows.Limit limit = spec.limit();
        if (limit == null
                || spec.calls().size() > 1
                || spec.calls().get(0).function() != WindowFunction.ROW_NUMBER
                || comparesFloats(window)) {
            return window;
        }
        RelNode input = window.getInput();
        RelNode timed = trial.withTimeAttributes(input);
        if (!(deduplicates(spec, limit, timed) || isPerTimeWindow(spec, timed))
                || !trial.onlyGrows(timed)) {
            return window;
        }
        RelNode rank =
                FlinkLogicalRank.create(
                        input,
                        ImmutableBitSet.of(spec.partition()),
                        RelCollations.of(spec.order()),
                        RankType.ROW_NUMBER,
                        new ConstantRankRange(1, limit.rows()),
                        Util.last(spec.passingAll(input).rowType(input).getFieldList()),
                        true);
        return spec.pickFrom(rank, window.getRowType());
    }

    /** For the first row by event time ours is as good, and reports late rows. */
    private static boolean deduplicates(WindowSpec spec, TopRows.Limit limit, RelNode input) {
        RelFieldCollation key = spec.order().get(0);
        RelDataType type = input.getRowType().getFieldList().get(key.getFieldIndex()).getType();
        return limit.rows() == 1
                && spec.order().size() == 1
                && (FlinkTypeFactory.isProctimeIndicatorType(type)
                        || (FlinkTypeFactory.isRowtimeIndicatorType(type)
                                && key.getDirection().isDescending()));
    }

    private static boolean isPerTimeWindow(WindowSpec spec, RelNode input) {
        return WindowUtil.groupingContainsWindowStartEnd(
                ImmutableBitSet.of(spec.partition()),
                FlinkRelMetadataQuery.reuseOrCreate(input.getCluster().getMetadataQuery())
                        .getRelWindowProperties(input));
    }

    /** Flink tells the two zeros apart in a key, and cannot order NaN. */
    private static boolean comparesFloats(LogicalWindowNode window) {
        return Stream.concat(
                        window.spec.partition().stream(),
                        window.spec.order().stream().map(RelFieldCollation::getFieldIndex))
                .map(column -> window.getInput().getRowType().getFieldList().get(column).getType())
                .anyMatch(SqlTypeUtil::isApproximateNumeric);
    }
}
