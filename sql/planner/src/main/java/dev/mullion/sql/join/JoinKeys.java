package dev.mullion.sql.join;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** The values that the conditions of a {@link JoinGraph} make equal. */
final class JoinKeys {
    record Term(RexNode value, ImmutableBitSet inputs) {}

    /**
     * Terms that are all equal in the result.
     *
     * @param transitive whether any two of them may be compared with {@code =} instead
     */
    record Key(Set<Term> terms, List<RexNode> conditions, boolean transitive) {
        Optional<Term> in(JoinTree tree) {
            return terms.stream().filter(term -> tree.inputs().contains(term.inputs())).findFirst();
        }
    }

    private final JoinGraph graph;
    private final List<Key> keys = new ArrayList<>();

    JoinKeys(JoinGraph graph) {
        this.graph = graph;
        graph.conditions.forEach(this::add);
    }

    List<Key> all() {
        return keys;
    }

    /** The keys by which a hash join can pair the two sides. */
    List<Key> between(JoinTree.Pair pair) {
        return keys.stream()
                .filter(key -> key.in(pair.left()).isPresent() && key.in(pair.right()).isPresent())
                .toList();
    }

    /** With a = b and b = c, the a = c that lets a and c meet before b. */
    List<RexNode> implied(JoinTree.Pair pair) {
        return between(pair).stream()
                .filter(Key::transitive)
                .filter(
                        key ->
                                key.conditions().stream()
                                        .map(graph::inputsOf)
                                        .noneMatch(pair::completes))
                .map(
                        key ->
                                graph.builder.makeCall(
                                        SqlStdOperatorTable.EQUALS,
                                        key.in(pair.left()).orElseThrow().value(),
                                        key.in(pair.right()).orElseThrow().value()))
                .toList();
    }

    private void add(RexNode condition) {
        if (!(condition instanceof RexCall written)) {
            return;
        }
        RexCall call = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(written, graph.builder);
        if (!call.isA(List.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))) {
            return;
        }
        List<Term> terms =
                call.getOperands().stream()
                        .map(value -> new Term(value, graph.inputsOf(value)))
                        .toList();
        Term first = terms.get(0);
        Term second = terms.get(1);
        if (first.inputs().isEmpty()
                || second.inputs().isEmpty()
                || first.inputs().intersects(second.inputs())) {
            return;
        }
        boolean transitive =
                call.isA(SqlKind.EQUALS)
                        && (SqlTypeUtil.equalSansNullability(
                                        first.value().getType(), second.value().getType())
                                || terms.stream()
                                        .allMatch(
                                                term ->
                                                        term.value().getType().getSqlTypeName()
                                                                == SqlTypeName.VARCHAR));
        Key key =
                new Key(
                        new LinkedHashSet<>(terms),
                        new ArrayList<>(List.of(condition)),
                        transitive);
        for (Key other : List.copyOf(keys)) {
            if (transitive
                    && other.transitive()
                    && terms.stream().anyMatch(other.terms()::contains)) {
                keys.remove(other);
                key.terms().addAll(other.terms());
                key.conditions().addAll(other.conditions());
            }
        }
        keys.add(key);
    }
}
