package dev.mullion.sql.join;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;

/**
 * Row counts: Flink's, corrected for joins. Knowing nothing of the keys, Flink takes any join to
 * keep a seventh of its rows, so that a few joins in a row make a large table look fit to
 * broadcast.
 */
public final class Estimates {
    /** The share of a join's rows that a condition other than a key is taken to keep. */
    static final double OTHER_CONDITION = 0.3;

    /** What Flink assumes of a table without statistics. */
    private static final double UNKNOWN_ROWS = 1e8;

    /**
     * @param unfiltered the rows that there would be with no filter beneath
     */
    private record Size(double rows, double unfiltered) {}

    private Estimates() {}

    public static double rows(RelNode node) {
        return size(node).rows();
    }

    private static Size size(RelNode node) {
        if (node instanceof SieveNode) {
            return size(node.getInput(0));
        }
        List<Size> inputs = node.getInputs().stream().map(Estimates::size).toList();
        if (node instanceof JoinNode join
                && join.hasEqualities()
                && join.getJoinType().projectsRight()) {
            return joined(join, inputs.get(0), inputs.get(1));
        }
        boolean bounded =
                (node instanceof Aggregate total && total.getGroupCount() == 0)
                        || (node instanceof Sort sort && sort.fetch != null);
        if (inputs.isEmpty() || bounded) {
            return new Size(flinks(node), flinks(node));
        }
        Size input = inputs.get(0);
        double rows = Math.max(1, flinks(node) * input.rows() / flinks(node.getInput(0)));
        return new Size(
                rows, node instanceof Aggregate ? rows : Math.max(rows, input.unfiltered()));
    }

    /**
     * Each row of the larger table is taken to have one partner, unless a filter has removed it.
     */
    private static Size joined(JoinNode join, Size left, Size right) {
        JoinRelType type = join.getJoinType();
        double pairs =
                left.rows()
                        * right.rows()
                        / Math.min(left.unfiltered(), right.unfiltered())
                        * (Equalities.of(join).rest().isAlwaysTrue() ? 1 : OTHER_CONDITION);
        double kept =
                Math.max(
                        type.generatesNullsOnRight() ? left.rows() : 1,
                        type.generatesNullsOnLeft() ? right.rows() : 1);
        return new Size(Math.max(pairs, kept), Math.max(left.unfiltered(), right.unfiltered()));
    }

    private static double flinks(RelNode node) {
        Double rows = node.getCluster().getMetadataQuery().getRowCount(node);
        return Math.max(1, Objects.requireNonNullElse(rows, UNKNOWN_ROWS));
    }
}
