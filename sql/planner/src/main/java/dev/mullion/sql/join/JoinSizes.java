package dev.mullion.sql.join;

import dev.mullion.connector.source.BucketLayout;
import dev.mullion.connector.source.ScanTable;
import dev.mullion.connector.source.StoredRows;
import dev.mullion.sql.index.Rexes;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.ScanRequest;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;

/**
 * Guesses how many rows the joins of a {@link JoinGraph} give. A key is taken to have as many
 * values as the table with the fewest can have, which is right when the others refer to that table.
 */
final class JoinSizes {

    /** A column of a stored table, as its scan numbers it. */
    private record Origin(ScanTable table, StoredRows stored, int column) {}

    private final JoinGraph graph;
    private final JoinKeys keys;
    private final Map<JoinKeys.Term, Optional<Origin>> origins = new HashMap<>();
    private final IdentityHashMap<JoinKeys.Key, Double> values = new IdentityHashMap<>();
    private final IdentityHashMap<ScanTable, Optional<BucketLayout>> layouts =
            new IdentityHashMap<>();
    private final Map<JoinTree, Double> rows = new HashMap<>();
    private final List<ImmutableBitSet> otherConditions;

    /** For each input, the rows of its table before any filter. */
    private final double[] tableRows;

    JoinSizes(JoinGraph graph, JoinKeys keys) {
        this.graph = graph;
        this.keys = keys;
        tableRows = graph.inputs.stream().mapToDouble(Estimates::rows).toArray();
        for (int input = 0; input < tableRows.length; input++) {
            rows.put(new JoinTree.Input(input), tableRows[input]);
        }
        for (JoinKeys.Key key : keys.all()) {
            values.put(key, key.terms().stream().mapToDouble(this::mostValues).min().orElseThrow());
        }
        otherConditions =
                graph.conditions.stream()
                        .filter(
                                condition ->
                                        keys.all().stream()
                                                .noneMatch(
                                                        key ->
                                                                key.conditions()
                                                                        .contains(condition)))
                        .map(graph::inputsOf)
                        .toList();
    }

    double rows(JoinTree tree) {
        Double known = rows.get(tree);
        if (known == null) {
            JoinTree.Pair pair = (JoinTree.Pair) tree;
            known =
                    Math.max(
                            1,
                            rows(pair.left())
                                    * rows(pair.right())
                                    / values(pair)
                                    * Math.pow(
                                            Estimates.OTHER_CONDITION,
                                            (double) otherConditions(pair)));
            rows.put(tree, known);
        }
        return known;
    }

    long otherConditions(JoinTree.Pair pair) {
        return otherConditions.stream().filter(pair::completes).count();
    }

    /** Whether the keys pair the bucket columns of two tables in one colocation group. */
    boolean colocates(JoinTree.Pair pair) {
        List<JoinKeys.Key> between = keys.between(pair);
        List<List<Object>> left = placings(pair.left(), between);
        return placings(pair.right(), between).stream().anyMatch(left::contains);
    }

    /** For each table whose bucket columns are all among the keys: its group, and which keys. */
    private List<List<Object>> placings(JoinTree side, List<JoinKeys.Key> between) {
        IdentityHashMap<ScanTable, Map<Integer, Integer>> keyOfColumn = new IdentityHashMap<>();
        IntStream.range(0, between.size())
                .forEach(
                        key ->
                                between.get(key).terms().stream()
                                        .filter(
                                                term ->
                                                        term.value() instanceof RexInputRef
                                                                && side.inputs()
                                                                        .contains(term.inputs()))
                                        .flatMap(term -> origin(term).stream())
                                        .forEach(
                                                origin ->
                                                        keyOfColumn
                                                                .computeIfAbsent(
                                                                        origin.table(),
                                                                        table -> new HashMap<>())
                                                                .put(origin.column(), key)));
        return keyOfColumn.entrySet().stream()
                .flatMap(
                        table ->
                                layouts
                                        .computeIfAbsent(table.getKey(), ScanTable::buckets)
                                        .filter(
                                                layout ->
                                                        table.getValue()
                                                                .keySet()
                                                                .containsAll(layout.columns()))
                                        .map(
                                                layout ->
                                                        List.<Object>of(
                                                                layout.family(),
                                                                layout.columns().stream()
                                                                        .map(table.getValue()::get)
                                                                        .toList()))
                                        .stream())
                .toList();
    }

    /** Several keys together have no more values than the smaller table has rows. */
    private double values(JoinTree.Pair pair) {
        double product = 1;
        double most = 1;
        for (JoinKeys.Key key : keys.between(pair)) {
            double count = values.getOrDefault(key, 1.0);
            product *= count;
            most = Math.max(most, count);
        }
        return Math.max(
                most,
                Math.min(product, Math.min(largestTable(pair.left()), largestTable(pair.right()))));
    }

    private double largestTable(JoinTree tree) {
        return tree.inputs().asList().stream()
                .mapToDouble(input -> tableRows[input])
                .max()
                .orElseThrow();
    }

    private double mostValues(JoinKeys.Term term) {
        int input = term.inputs().nth(0);
        Optional<Origin> found = origin(term);
        if (found.isEmpty()) {
            return Estimates.rows(graph.inputs.get(input));
        }
        Origin origin = found.get();
        int column = origin.table().request().columns().get(origin.column());
        ColumnStatistics all =
                origin.stored()
                        .scan(ScanRequest.all(origin.stored().columns().size()))
                        .statistics(column);
        tableRows[input] = Math.max(tableRows[input], (double) all.rows());
        double range =
                all.min() instanceof Long min && all.max() instanceof Long max
                        ? (double) max - (double) min + 1
                        : Double.MAX_VALUE;
        return Math.max(1, Math.min(range, (double) all.rows()));
    }

    private Optional<Origin> origin(JoinKeys.Term term) {
        return origins.computeIfAbsent(term, this::findOrigin);
    }

    private Optional<Origin> findOrigin(JoinKeys.Term term) {
        if (!(Rexes.bare(term.value()) instanceof RexInputRef column)) {
            return Optional.empty();
        }
        RelNode input = graph.inputs.get(term.inputs().nth(0));
        RelColumnOrigin origin =
                input.getCluster()
                        .getMetadataQuery()
                        .getColumnOrigin(input, graph.position(column.getIndex()));
        return origin != null
                        && origin.getOriginTable() instanceof TableSourceTable table
                        && table.tableSource() instanceof ScanTable source
                        && source.rows() instanceof StoredRows stored
                ? Optional.of(new Origin(source, stored, origin.getOriginColumnOrdinal()))
                : Optional.empty();
    }
}
