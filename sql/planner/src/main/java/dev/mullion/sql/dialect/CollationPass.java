package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Coercibility;
import dev.mullion.sql.function.CollationMarks;
import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.subquery.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/**
 * Works out the collation of each column from the leaves up, and makes the plan compare sort keys
 * where it would compare text. Everything later sees a key as just another expression, so no
 * pruning, placement or rollup mistakes it for its column. The pass comes before {@link
 * PlanFinisher}, whose joins for subqueries must still tell 'a' from 'A'.
 */
final class CollationPass {
    final Calls calls;

    /** What the parameters of each subquery stand for. */
    final Map<Subquery, List<Coercibility>> parameters = new HashMap<>();

    /** A plan without {@link CollationMarks}. */
    record Rows(RelNode node, List<Coercibility> columns) {}

    CollationPass(Calls calls) {
        this.calls = calls;
    }

    Rows finish(RelNode plan) {
        Rows rows = apply(plan);
        return new Rows(rows.node().accept(new PlanFinisher(calls)), rows.columns());
    }

    private Rows apply(RelNode original) {
        List<RelNode> inputs = new ArrayList<>();
        List<Coercibility> read = new ArrayList<>();
        for (RelNode input : original.getInputs()) {
            if (original instanceof Join join && !inputs.isEmpty()) {
                bindLateral(join, read);
            }
            Rows rows = apply(input);
            inputs.add(rows.node());
            read.addAll(rows.columns());
        }
        RelNode node =
                inputs.equals(original.getInputs())
                        ? original
                        : original.copy(original.getTraitSet(), inputs);
        CollatedExpressions expressions = new CollatedExpressions(this, read);
        int width = Plans.width(node);
        if (node instanceof Aggregate aggregate) {
            return new CollatedGroups(expressions).aggregate(aggregate);
        }
        if (node instanceof SetOp operation) {
            List<Coercibility> columns =
                    IntStream.range(0, width).mapToObj(i -> common(operation, read, i)).toList();
            return new Rows(
                    new CollatedGroups(new CollatedExpressions(this, columns)).combine(operation),
                    columns);
        }
        if (node instanceof Sort sort) {
            return new Rows(sort(sort, expressions), read);
        }
        List<Coercibility> columns = Collections.nCopies(width, Coercibility.NONE);
        if (node instanceof Project project) {
            columns = project.getProjects().stream().map(expressions::derive).toList();
        } else if (node instanceof Filter || node instanceof Join || node instanceof Correlate) {
            columns = read.subList(0, width);
        } else if (node instanceof TableFunctionScan) {
            // A time window's bounds follow the columns of its input.
            columns = Stream.concat(read.stream(), columns.stream()).limit(width).toList();
        }
        return new Rows(node.accept(expressions), columns);
    }

    /** The right side of a LATERAL join reads the left's columns as parameters. */
    private void bindLateral(Join join, List<Coercibility> left) {
        for (RexNode condition : RelOptUtil.conjunctions(join.getCondition())) {
            if (condition instanceof RexCall call
                    && call.getOperator() instanceof Subquery.Call lateral
                    && lateral.use == Subquery.Use.LATERAL) {
                new CollatedExpressions(this, left)
                        .bind(lateral.subquery, Util.skipLast(call.getOperands()));
            }
        }
    }

    private static Coercibility common(SetOp operation, List<Coercibility> read, int column) {
        return IntStream.range(0, operation.getInputs().size())
                .mapToObj(input -> read.get(input * Plans.width(operation) + column))
                .reduce(Coercibility.NONE, Coercibility::meet)
                .settledFor(operation.kind.name());
    }

    private static RelNode sort(Sort sort, CollatedExpressions expressions) {
        List<RexNode> columns = new ArrayList<>(Plans.columns(sort));
        List<RelFieldCollation> keys = new ArrayList<>();
        for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
            keys.add(
                    key.withFieldIndex(
                            Plans.indexIn(
                                    columns, expressions.key(columns.get(key.getFieldIndex())))));
        }
        return columns.size() == Plans.width(sort) ? sort : Plans.sortedBy(sort, columns, keys);
    }
}
