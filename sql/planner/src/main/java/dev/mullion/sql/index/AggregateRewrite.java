package dev.mullion.sql.index;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.AverageOfSums;
import dev.mullion.sql.aggregate.OwnAggregate;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.rel.Plans;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns an aggregate into a demand for measures, and builds it again over what was supplied. */
final class AggregateRewrite {
    private final Aggregate aggregate;
    private final RexBuilder builder;
    private final List<Integer> keys;
    private final Outputs inputs;
    private final List<AggregateCall> calls = new ArrayList<>();

    private AggregateRewrite(Aggregate aggregate, Supply supply) {
        this.aggregate = aggregate;
        builder = aggregate.getCluster().getRexBuilder();
        keys = aggregate.getGroupSet().asList();
        inputs = new Outputs(supply.node());
        supply.values().subList(0, keys.size()).forEach(inputs::add);
    }

    static boolean understands(Aggregate aggregate) {
        return aggregate.getAggCallList().stream()
                .allMatch(
                        call ->
                                call.collation.getFieldCollations().isEmpty()
                                        && call.distinctKeys == null);
    }

    static Supply supply(IndexRewrite rewrite, Aggregate aggregate, Demand demand) {
        List<RexNode> columns = Plans.columns(aggregate.getInput());
        List<RexNode> keys = aggregate.getGroupSet().asList().stream().map(columns::get).toList();
        List<AggregateCall> used = usedCalls(aggregate, demand);
        List<RexNode> values = new ArrayList<>(keys);
        List<Measure> measures = new ArrayList<>();
        for (AggregateCall call : used) {
            if (call.hasFilter()) {
                values.add(columns.get(call.filterArg));
            }
            if (!describesGroup(call)) {
                measures.add(
                        new Measure(call, call.getArgList().stream().map(columns::get).toList()));
            }
        }
        List<RexNode> facts =
                demand.facts().stream()
                        .filter(
                                fact ->
                                        Aggregate.isSimple(aggregate)
                                                && !keys.isEmpty()
                                                && Rexes.columns(fact).length() <= keys.size())
                        .map(fact -> Rexes.substitute(fact, keys::get))
                        .toList();
        Supply below = rewrite.supply(aggregate.getInput(), new Demand(values, facts, measures));
        return new AggregateRewrite(aggregate, below).build(used, below, demand);
    }

    /** Without keys one call must stay, as a row needs a column. */
    private static List<AggregateCall> usedCalls(Aggregate aggregate, Demand demand) {
        List<AggregateCall> all = aggregate.getAggCallList();
        int keys = aggregate.getGroupCount();
        List<AggregateCall> used =
                demand.columns().asList().stream()
                        .filter(column -> column >= keys)
                        .map(column -> all.get(column - keys))
                        .toList();
        return used.isEmpty() && keys == 0 ? all : used;
    }

    private static boolean describesGroup(AggregateCall call) {
        return call.getAggregation()
                .getKind()
                .belongsTo(List.of(SqlKind.GROUPING, SqlKind.GROUP_ID));
    }

    private Supply build(List<AggregateCall> used, Supply below, Demand demand) {
        Iterator<RexNode> filters = below.values().listIterator(keys.size());
        Iterator<Recipe> partials = below.partials().iterator();
        List<RexNode> results = new ArrayList<>();
        for (AggregateCall call : used) {
            int filter = call.hasFilter() ? inputs.keep(filters.next()).getIndex() : -1;
            results.add(
                    describesGroup(call)
                            ? add(
                                    call.withArgList(
                                            call.getArgList().stream().map(keys::indexOf).toList()))
                            : result(call.withFilter(filter), partials.next()));
        }
        List<RexNode> columns = new ArrayList<>(Plans.columns(aggregate).subList(0, keys.size()));
        // The demand does not read a call that was left out.
        aggregate
                .getAggCallList()
                .forEach(
                        call ->
                                columns.add(
                                        used.contains(call)
                                                ? results.get(used.indexOf(call))
                                                : builder.makeNullLiteral(call.getType())));
        List<ImmutableBitSet> sets =
                aggregate.getGroupSets().stream()
                        .map(
                                set ->
                                        ImmutableBitSet.of(
                                                set.asList().stream().map(keys::indexOf).toList()))
                        .toList();
        return Supply.direct(
                aggregate.copy(
                        aggregate.getTraitSet(),
                        inputs.build(),
                        ImmutableBitSet.range(keys.size()),
                        sets,
                        calls),
                demand.through(columns));
    }

    private RexNode result(AggregateCall call, Recipe partial) {
        RexNode result =
                switch (partial.step()) {
                    case SAME -> add(call.withArgList(positions(partial)));
                    case ADD_COUNTS ->
                            orZero(add(AggregateKind.SUM, call.getType(), call, partial));
                    case AVERAGE ->
                            add(
                                    new AverageOfSums(
                                            SqlTypeUtil.isIntType(
                                                    partial.arguments().get(0).getType())),
                                    call.getType(),
                                    call,
                                    partial);
                    case UNITE_BITMAPS ->
                            add(AggregateKind.BITMAP_UNION, call.getType(), call, partial);
                    case UNITE_SKETCHES ->
                            add(AggregateKind.HLL_UNION, call.getType(), call, partial);
                    case COUNT_MEMBERS ->
                            DialectFunctions.call(
                                    aggregate.getCluster(),
                                    "bitmap_count",
                                    List.of(
                                            add(
                                                    AggregateKind.BITMAP_UNION,
                                                    partial.arguments().get(0).getType(),
                                                    call,
                                                    partial)));
                };
        return Plans.declared(builder, result, call.getType());
    }

    private RexNode add(
            Aggregation kind, RelDataType type, AggregateCall original, Recipe partial) {
        return add(
                OwnAggregate.call(
                        kind,
                        false,
                        positions(partial),
                        original.filterArg,
                        builder.getTypeFactory().createTypeWithNullability(type, true)));
    }

    private RexNode add(AggregateCall call) {
        if (!calls.contains(call)) {
            calls.add(call);
        }
        return builder.makeInputRef(call.getType(), keys.size() + calls.indexOf(call));
    }

    private List<Integer> positions(Recipe partial) {
        return partial.arguments().stream()
                .map(argument -> inputs.keep(argument).getIndex())
                .toList();
    }

    private RexNode orZero(RexNode count) {
        return builder.makeCall(
                SqlStdOperatorTable.CASE,
                builder.makeCall(SqlStdOperatorTable.IS_NULL, count),
                builder.makeBigintLiteral(BigDecimal.ZERO),
                count);
    }
}
