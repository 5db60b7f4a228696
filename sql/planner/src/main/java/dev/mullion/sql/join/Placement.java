package dev.mullion.sql.join;

import dev.mullion.runtime.join.Bucketing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Says that each row of a physical node can be had on the worker of its bucket without moving.
 *
 * @param key for each part of the bucket key, the output columns that have it
 * @param skew how many times its fair share of the rows the busiest worker has, if that matters
 */
public record Placement(Bucketing bucketing, List<Holders> key, double skew) {
    /** Beyond this, idle workers cost more than a shuffle. */
    private static final double MAX_SKEW = 2;

    /** So few rows are quickly done even by one worker. */
    private static final long FEW_ROWS = 1 << 20;

    /**
     * @param unlessNull also has the columns that an outer join may have set to NULL
     */
    public record Holders(ImmutableBitSet always, ImmutableBitSet unlessNull) {
        static Holders of(int column) {
            return new Holders(ImmutableBitSet.of(column), ImmutableBitSet.of(column));
        }

        private Holders map(UnaryOperator<ImmutableBitSet> change) {
            return new Holders(change.apply(always), change.apply(unlessNull));
        }
    }

    static Placement by(Bucketing bucketing, List<Integer> columns, double skew) {
        return new Placement(bucketing, columns.stream().map(Holders::of).toList(), skew);
    }

    /** The skew of buckets of these sizes. */
    static double skew(List<Long> bucketRows, int workers) {
        double[] loads = new double[workers];
        for (int bucket = 0; bucket < bucketRows.size(); bucket++) {
            loads[bucket % workers] += bucketRows.get(bucket).doubleValue();
        }
        DoubleSummaryStatistics load = Arrays.stream(loads).summaryStatistics();
        return load.getSum() <= FEW_ROWS ? 1 : load.getMax() / load.getAverage();
    }

    /** The skew if rows fill all buckets evenly. */
    static double skew(Bucketing bucketing, int workers, double rows) {
        int count = bucketing.count();
        return skew(Collections.nCopies(count, (long) (rows / count)), workers);
    }

    public static Optional<Placement> of(RelNode node) {
        if (node instanceof Placed placed) {
            return placed.placement();
        }
        if (node instanceof Calc calc) {
            return of(calc.getInput()).map(input -> input.through(sources(calc.getProgram())));
        }
        return PlannedScans.placement(node);
    }

    /**
     * The same rows with all that agree in these columns, NULLs too, on one worker; or empty if
     * that takes a shuffle. The consumer must be chained to the result, with its parallelism.
     */
    public static Optional<RelNode> together(RelNode input, Collection<Integer> columns) {
        if (ShortcutUtils.unwrapTableConfig(input).get(JoinOptions.DISABLE_COLOCATE)) {
            return Optional.empty();
        }
        ImmutableBitSet wanted = ImmutableBitSet.of(columns);
        return of(input)
                .filter(placement -> placement.skew <= MAX_SKEW)
                .filter(
                        placement ->
                                placement.key.stream()
                                        .allMatch(part -> part.always.intersects(wanted)))
                .map(placement -> PlannedScans.inPlace(input, true));
    }

    /**
     * @param sources for each column of a node above, the column here that it repeats, or -1
     */
    public Placement through(List<Integer> sources) {
        UnaryOperator<ImmutableBitSet> renumber =
                held ->
                        ImmutableBitSet.of(
                                IntStream.range(0, sources.size())
                                        .filter(at -> sources.get(at) >= 0)
                                        .filter(at -> held.get(sources.get(at)))
                                        .toArray());
        return map(part -> part.map(renumber));
    }

    /** As seen from a join's output, in which these columns start at {@code offset}. */
    Placement joined(int offset, boolean padded) {
        return map(
                part ->
                        new Holders(
                                padded ? ImmutableBitSet.of() : part.always.shift(offset),
                                part.unlessNull.shift(offset)));
    }

    /** What is known of rows that have both placements, which are in the same buckets. */
    Placement and(Placement other) {
        List<Holders> both = new ArrayList<>();
        for (int part = 0; part < key.size(); part++) {
            both.add(
                    new Holders(
                            key.get(part).always.union(other.key.get(part).always),
                            key.get(part).unlessNull.union(other.key.get(part).unlessNull)));
        }
        return new Placement(bucketing, both, Math.max(skew, other.skew));
    }

    private Placement map(UnaryOperator<Holders> change) {
        return new Placement(bucketing, key.stream().map(change).toList(), skew);
    }

    private static List<Integer> sources(RexProgram program) {
        return program.getProjectList().stream()
                .map(output -> source(program.expandLocalRef(output)))
                .toList();
    }

    /** A cast that changes the type may change the hash. */
    private static int source(RexNode value) {
        if (value instanceof RexCall cast
                && cast.isA(SqlKind.CAST)
                && SqlTypeUtil.equalSansNullability(
                        cast.getType(), cast.getOperands().get(0).getType())) {
            return source(cast.getOperands().get(0));
        }
        return value instanceof RexInputRef column ? column.getIndex() : -1;
    }
}
