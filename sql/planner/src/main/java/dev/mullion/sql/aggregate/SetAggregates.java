package dev.mullion.sql.aggregate;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.aggregate.Cardinality;
import dev.mullion.columnar.aggregate.TagExpression;
import dev.mullion.columnar.aggregate.TagFormula;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Comparisons;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.function.Types;
import dev.mullion.udf.rows.ObjectTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.types.DataType;

/** The aggregates of bitmaps and sketches. Each set comes either as itself or as its size. */
record SetAggregates(Aggregates call, Calls calls) {
    private record SetCall(Aggregation aggregation, RexNode... arguments) {
        boolean isSketch() {
            return aggregation instanceof AggregateKind kind && kind.givesSketch();
        }
    }

    private interface Source {
        SetCall of(SetAggregates sets, List<RexNode> arguments);
    }

    static void register(AggregateTable table) {
        unary(
                table,
                "bitmap_union orthogonal_bitmap_union",
                "bitmap_union_count orthogonal_bitmap_union_count",
                SetAggregates::union);
        unary(
                table,
                "bitmap_intersect",
                "",
                (sets, x) -> new SetCall(AggregateKind.BITMAP_INTERSECT, sets.bitmap(x)));
        unary(
                table,
                "group_bitmap_xor",
                "",
                (sets, x) -> new SetCall(AggregateKind.BITMAP_XOR, sets.bitmap(x)));
        unary(
                table,
                "bitmap_agg",
                "",
                (sets, x) -> new SetCall(AggregateKind.BITMAP_OF, sets.integer(x)));
        unary(
                table,
                "",
                "bitmap_union_int",
                (sets, x) -> new SetCall(AggregateKind.BITMAP_OF_BITS, sets.integer(x)));
        unary(table, "hll_union hll_raw_agg", "hll_union_agg", SetAggregates::sketchUnion);
        unary(table, "", "ndv approx_count_distinct", SetAggregates::sketchOf);
        add(
                table,
                "orthogonal_bitmap_intersect",
                "intersect_count orthogonal_bitmap_intersect_count",
                3,
                FunctionTable.ANY,
                SetAggregates::intersection);
        add(
                table,
                "orthogonal_bitmap_expr_calculate",
                "orthogonal_bitmap_expr_calculate_count",
                3,
                3,
                SetAggregates::formula);
    }

    /** COUNT(DISTINCT) of bitmaps or sketches, which counts what is in them. */
    static RexNode distinctMembers(Aggregates call, RexNode value) {
        SetAggregates sets = new SetAggregates(call, call.calls());
        return sets.size(
                ObjectRules.isBitmap(value.getType())
                        ? sets.union(value)
                        : sets.sketchUnion(value));
    }

    private static void unary(
            AggregateTable table,
            String setNames,
            String sizeNames,
            BiFunction<SetAggregates, RexNode, SetCall> source) {
        add(table, setNames, sizeNames, 1, 1, (sets, all) -> source.apply(sets, all.get(0)));
    }

    private static void add(
            AggregateTable table,
            String setNames,
            String sizeNames,
            int least,
            int most,
            Source source) {
        AggregateTable.Expansion size =
                (call, all) -> {
                    SetAggregates sets = new SetAggregates(call, call.calls());
                    return sets.size(source.of(sets, all));
                };
        AggregateTable.Expansion set =
                (call, all) -> {
                    SetAggregates sets = new SetAggregates(call, call.calls());
                    return sets.setOrEmpty(source.of(sets, all));
                };
        if (!setNames.isEmpty()) {
            table.add(setNames, new AggregateTable.Entry(least, most, set, size));
        }
        if (!sizeNames.isEmpty()) {
            table.add(sizeNames, least, most, size);
        }
    }

    private RexNode set(SetCall set) {
        return call.add(
                set.aggregation,
                typeOf(set.isSketch() ? ObjectTypes.HLL : ObjectTypes.BITMAP),
                set.arguments);
    }

    private RexNode setOrEmpty(SetCall set) {
        return call.orElse(set(set), calls.kernel(set.isSketch() ? "hll_empty" : "bitmap_empty"));
    }

    /** Groups keep the set itself in the plan, since a materialized view may have it. */
    private RexNode size(SetCall set) {
        if (call.use() != Aggregates.Use.EACH_ROW) {
            return calls.kernel(set.isSketch() ? "hll_cardinality" : "bitmap_count", set(set));
        }
        RelDataType count = calls.types.of(SqlTypeName.BIGINT);
        return call.orElse(
                call.add(new Cardinality(set.aggregation), count, set.arguments),
                calls.constant(0, count));
    }

    private SetCall union(RexNode value) {
        return operandOf("$to_bitmap", value)
                .filter(operand -> Family.of(operand) == Family.INTEGER)
                .map(member -> new SetCall(AggregateKind.BITMAP_OF, member))
                .orElseGet(() -> new SetCall(AggregateKind.BITMAP_UNION, bitmap(value)));
    }

    private SetCall sketchUnion(RexNode value) {
        return operandOf("$hll_hash", value)
                .map(this::sketchOf)
                .orElseGet(() -> new SetCall(AggregateKind.HLL_UNION, as(ObjectTypes.HLL, value)));
    }

    /** Hashes just what {@code hll_hash} would. */
    private SetCall sketchOf(RexNode value) {
        return new SetCall(
                AggregateKind.HLL_OF,
                operandOf("$hll_hash", calls.kernel("hll_hash", value)).orElseThrow());
    }

    /** The operand of a kernel's call, without the cast that widens an integer. */
    private static Optional<RexNode> operandOf(String kernel, RexNode value) {
        if (!(value instanceof RexCall made) || !made.getOperator().getName().equals(kernel)) {
            return Optional.empty();
        }
        RexNode operand = made.getOperands().get(0);
        return Optional.of(
                Family.of(operand) == Family.INTEGER && RexUtil.isLosslessCast(operand)
                        ? ((RexCall) operand).getOperands().get(0)
                        : operand);
    }

    private SetCall intersection(List<RexNode> arguments) {
        List<RexNode> matches =
                matches(arguments.get(1), arguments.subList(2, arguments.size()))
                        .distinct()
                        .toList();
        return tagged(TagFormula.intersection(matches.size()), arguments.get(0), matches);
    }

    private SetCall formula(List<RexNode> arguments) {
        TagExpression parsed =
                TagExpression.parse(call.text(arguments.get(2), "formula", "(a|b)&c"));
        return tagged(
                parsed.formula(),
                arguments.get(0),
                matches(
                                calls.toText(arguments.get(1)),
                                parsed.tags().stream().map(calls::text).toList())
                        .toList());
    }

    private Stream<RexNode> matches(RexNode tag, List<RexNode> values) {
        for (RexNode value : values) {
            if (call.use() != Aggregates.Use.TYPING && !RexUtil.isConstant(value)) {
                throw call.badSetting(value, "tag value", "such as 'a'");
            }
        }
        return values.stream()
                .map(
                        value ->
                                new Comparisons(calls)
                                        .compare(SqlStdOperatorTable.EQUALS, tag, value));
    }

    private SetCall tagged(TagFormula formula, RexNode value, List<RexNode> matches) {
        RelDataType number = calls.types.nullable(calls.types.of(SqlTypeName.INTEGER), true);
        List<RexNode> cases = new ArrayList<>();
        for (int tag = 0; tag < matches.size(); tag++) {
            cases.addAll(List.of(matches.get(tag), calls.integer(tag)));
        }
        cases.add(calls.constant(null, number));
        return new SetCall(
                formula,
                bitmap(value),
                calls.builder.makeCall(number, SqlStdOperatorTable.CASE, cases));
    }

    private RexNode bitmap(RexNode value) {
        return as(ObjectTypes.BITMAP, value);
    }

    /** A bare NULL comes as a TINYINT, which shows to be NULL only once the call is expanded. */
    private RexNode as(DataType type, RexNode value) {
        boolean mayBeNull =
                call.use() == Aggregates.Use.TYPING
                        && value.getType().getSqlTypeName() == SqlTypeName.TINYINT;
        return mayBeNull ? calls.constant(null, typeOf(type)) : calls.cast(value, typeOf(type));
    }

    private RexNode integer(RexNode value) {
        return switch (Family.of(value)) {
            case INTEGER -> value;
            case NULL, BOOLEAN -> calls.cast(value, SqlTypeName.BIGINT);
            default ->
                    throw new UserError(
                            call.name()
                                    + "() takes an integer, not "
                                    + Types.name(value.getType())
                                    + ". For bitmaps, use bitmap_union or bitmap_union_count; for other values, CAST them or use bitmap_hash.");
        };
    }

    private RelDataType typeOf(DataType type) {
        return calls.types.of(type.getLogicalType());
    }
}
