package dev.mullion.sql.explain;

import dev.mullion.columnar.sort.SortKey;
import dev.mullion.runtime.join.Bucketing;
import dev.mullion.runtime.join.Route;
import dev.mullion.sql.join.JoinNode;
import dev.mullion.sql.join.JoinOptions;
import dev.mullion.sql.join.Strategy;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Join;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalHashJoin;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalNestedLoopJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** The words for a join, ours or Flink's, and for the way that its inputs travel. */
final class JoinText {
    private JoinText() {}

    static String of(Join join, ExpressionText input) {
        if (join instanceof JoinNode own) {
            return line(
                    join,
                    input,
                    own.hasEqualities() ? "hash" : "nested loop",
                    own.strategy().kind(),
                    own.strategy().reason());
        }
        boolean loop = join instanceof BatchPhysicalNestedLoopJoin;
        boolean broadcast = loop || (join instanceof BatchPhysicalHashJoin of && of.isBroadcast());
        return line(
                join,
                input,
                loop
                        ? "nested loop"
                        : join instanceof BatchPhysicalHashJoin
                                ? "hash"
                                : join instanceof StreamPhysicalRel ? "streaming" : "merge",
                broadcast ? Strategy.Kind.BROADCAST : Strategy.Kind.PARTITIONED,
                whyFlinks(join));
    }

    /** For an input that moves. */
    static String of(Route route, List<String> columns, String slice) {
        if (!(route instanceof Route.ToBuckets to)) {
            return "Broadcast (" + slice + ")";
        }
        if (to.key().isEmpty()) {
            return "Gather (" + slice + ")";
        }
        return "Repartition (%s keys: %s; %s)"
                .formatted(
                        to.bucketing() instanceof Bucketing.Stored ? "bucket" : "hash",
                        to.key().stream()
                                .map(SortKey::column)
                                .map(columns::get)
                                .collect(Collectors.joining(", ")),
                        slice);
    }

    private static String whyFlinks(Join join) {
        if (join.analyzeCondition().pairs().isEmpty()) {
            return Strategy.NO_EQUALITY;
        }
        return ShortcutUtils.unwrapTableConfig(join).get(JoinOptions.BLOCKS)
                ? "it runs as Flink's join"
                : JoinOptions.BLOCKS.key() + " is off";
    }

    private static String line(
            Join join, ExpressionText input, String method, Strategy.Kind kind, String reason) {
        return "%s %s join%s (%s; colocate: %s)"
                .formatted(
                        StringUtils.capitalize(join.getJoinType().lowerName),
                        method,
                        join.getCondition().isAlwaysTrue()
                                ? ""
                                : ": " + input.text(join.getCondition()),
                        kind,
                        reason.isEmpty() ? "true" : "false, reason: " + reason);
    }
}
