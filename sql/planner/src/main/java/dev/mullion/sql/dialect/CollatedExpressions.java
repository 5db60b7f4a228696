package dev.mullion.sql.dialect;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.aggregate.Aggregates;
import dev.mullion.sql.aggregate.DialectAggregate;
import dev.mullion.sql.aggregate.ListAggregates;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Coercibility;
import dev.mullion.sql.function.CollationMarks;
import dev.mullion.sql.function.Comparisons;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.subquery.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.flink.calcite.shaded.com.google.common.collect.ImmutableList;

/** The part of {@link CollationPass} that rewrites the expressions of one node. */
final class CollatedExpressions extends RexShuttle {
    /** Each has a twin named collated_..., whose first two arguments are the strings that meet. */
    private static final Set<String> KERNELS =
            Set.of(
                    "$like",
                    "$locate",
                    "$instr",
                    "$find_in_set",
                    "$strcmp",
                    "$least_text",
                    "$greatest_text");

    final Calls calls;
    private final CollationPass pass;
    private final List<Coercibility> columns;
    private final Map<RexCall, CollationPass.Rows> subqueries = new HashMap<>();

    /** An aggregate or a window function with its arguments. */
    record Applied(SqlAggFunction function, List<RexNode> arguments) {}

    CollatedExpressions(CollationPass pass, List<Coercibility> columns) {
        this.calls = pass.calls;
        this.pass = pass;
        this.columns = columns;
    }

    /** Like every method here, this takes an expression that still has its marks. */
    Coercibility derive(RexNode value) {
        if (Family.of(value) == Family.STRING && value instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        }
        if (Family.of(value) != Family.STRING || !(value instanceof RexCall call)) {
            return Coercibility.NONE;
        }
        SqlOperator operator = call.getOperator();
        if (operator instanceof CollationMarks.Collated mark) {
            return mark.coercibility;
        }
        if (operator instanceof Subquery.Parameter parameter) {
            return requireNonNull(pass.parameters.get(parameter.subquery)).get(parameter.index);
        }
        return operator instanceof Subquery.Call subquery
                ? rows(subquery, call).columns().get(0)
                : derive(operator, call.getType(), call.getOperands());
    }

    /** An aggregate takes its text from its first argument, and JSON has no collation. */
    Coercibility derive(SqlOperator function, RelDataType result, List<RexNode> arguments) {
        if (Family.of(result) != Family.STRING || Names.fold(function.getName()).contains("json")) {
            return Coercibility.NONE;
        }
        return common(function.isAggregator() ? arguments.stream().limit(1).toList() : arguments);
    }

    /** What is sorted or grouped in place of the value. */
    RexNode key(RexNode value) {
        return key(apply(value), derive(value).order());
    }

    boolean hasKey(RexNode value) {
        return !derive(value).order().comparesBytes();
    }

    void bind(Subquery subquery, List<RexNode> arguments) {
        pass.parameters.put(subquery, arguments.stream().map(this::derive).toList());
    }

    Applied aggregate(SqlAggFunction function, List<RexNode> arguments) {
        List<RexNode> plain = visitList(arguments);
        if (arguments.stream().noneMatch(this::hasKey)) {
            return new Applied(function, plain);
        }
        List<RexNode> keys = arguments.stream().map(this::key).toList();
        String name = Names.fold(function.getName());
        return switch (name) {
            case "count",
                    "multi_distinct_count",
                    "ndv",
                    "approx_count_distinct",
                    "rank",
                    "dense_rank" ->
                    new Applied(function, keys);
            case "min", "max" -> new Applied(dialect(name + "_by"), Plans.concat(plain, keys));
            case "min_by", "max_by" -> new Applied(function, List.of(plain.get(0), keys.get(1)));
            case "group_concat" ->
                    new Applied(
                            dialect(ListAggregates.KEYED_CONCAT),
                            Plans.concat(plain, List.of(keys.get(0))));
            default -> new Applied(function, plain);
        };
    }

    SqlAggFunction dialect(String aggregate) {
        return new DialectAggregate(
                aggregate, calls, requireNonNull(Aggregates.ALL.get(aggregate)));
    }

    @Override
    public RexNode visitCall(RexCall call) {
        SqlOperator operator = call.getOperator();
        List<RexNode> operands = call.getOperands();
        String name = operator.getName();
        if (operator instanceof CollationMarks.Collated) {
            return apply(operands.get(0));
        }
        if (operator instanceof CollationMarks.Pending pending) {
            Collation collation = common(operands).settledFor(pending.operation).collation();
            return Plans.declared(
                    calls.builder,
                    pending.test.build(visitList(operands), text -> key(text, collation)),
                    call.getType());
        }
        if (operator instanceof Subquery.Call subquery && subquery.use != Subquery.Use.LATERAL) {
            return calls.builder.makeCall(
                    call.getType(),
                    subquery.over(rows(subquery, call).node(), call.getType()),
                    visitList(operands));
        }
        if (name.equals("$sortable")) {
            return new Comparisons(calls).sortableBytes(key(operands.get(0)));
        }
        return KERNELS.contains(name) || name.startsWith("$regexp")
                ? kernel(call, name.substring(1))
                : super.visitCall(call);
    }

    @Override
    public RexNode visitOver(RexOver over) {
        Applied call = aggregate(over.getAggOperator(), over.getOperands());
        RexWindow window = over.getWindow();
        return calls.builder.makeOver(
                over.getType(),
                call.function(),
                call.arguments(),
                window.partitionKeys.stream().map(this::key).toList(),
                window.orderKeys.stream()
                        .map(order -> new RexFieldCollation(key(order.left), order.right))
                        .collect(ImmutableList.toImmutableList()),
                window.getLowerBound(),
                window.getUpperBound(),
                window.isRows(),
                true,
                false,
                over.isDistinct(),
                over.ignoreNulls());
    }

    private RexNode kernel(RexCall call, String name) {
        Collation collation = common(call.getOperands().subList(0, 2)).settledFor(name).collation();
        List<RexNode> operands = new ArrayList<>(visitList(call.getOperands()));
        if (name.startsWith("regexp")) {
            if (collation.ignoresCase()) {
                operands.set(1, calls.kernel("pattern_in_any_case", operands.get(1)));
            }
        } else if (!collation.comparesBytes()) {
            operands.add(2, calls.text(collation.toString()));
            return Plans.declared(
                    calls.builder,
                    calls.kernel("collated_" + name, operands.toArray(RexNode[]::new)),
                    call.getType());
        }
        return call.clone(call.getType(), operands);
    }

    private RexNode key(RexNode text, Collation collation) {
        if (collation.comparesBytes()) {
            return text;
        }
        RexNode key = calls.kernel("collation_key", text, calls.text(collation.toString()));
        return key instanceof RexCall
                ? Plans.declared(
                        calls.builder,
                        key,
                        calls.types.nullable(key.getType(), text.getType().isNullable()))
                : key;
    }

    private Coercibility common(List<RexNode> values) {
        return values.stream().map(this::derive).reduce(Coercibility.NONE, Coercibility::meet);
    }

    private CollationPass.Rows rows(Subquery.Call subquery, RexCall call) {
        CollationPass.Rows rows = subqueries.get(call);
        if (rows == null) {
            bind(subquery.subquery, call.getOperands());
            rows = pass.finish(subquery.rows);
            subqueries.put(call, rows);
        }
        return rows;
    }
}
