package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;

/** CASE and the functions that choose among values, which are first brought to one type. */
record Conditionals(Calls calls) {
    static void register(FunctionTable table) {
        table.add(
                "$case", 3, FunctionTable.ANY, (calls, all) -> new Conditionals(calls).choose(all));
        table.add("if", 3, 3, (calls, all) -> new Conditionals(calls).choose(all));
        table.add(
                "$case_of",
                4,
                FunctionTable.ANY,
                (calls, all) ->
                        new Conditionals(calls).match(all.get(0), all.subList(1, all.size())));
        table.add(
                "coalesce",
                1,
                FunctionTable.ANY,
                (calls, all) -> new Conditionals(calls).coalesce(all));
        table.add(
                "field", 2, FunctionTable.ANY, (calls, all) -> new Conditionals(calls).field(all));
        table.add("ifnull nvl", 2, 2, (calls, all) -> new Conditionals(calls).coalesce(all));
        table.binary(
                "nullif",
                (calls, value, other) ->
                        calls.choose(
                                new Comparisons(calls)
                                        .compare(SqlStdOperatorTable.EQUALS, value, other),
                                calls.constant(null, value.getType()),
                                value));
        table.add(
                "greatest",
                1,
                FunctionTable.ANY,
                (calls, all) ->
                        new Conditionals(calls).extreme(BuiltInFunctionDefinitions.GREATEST, all));
        table.add(
                "least",
                1,
                FunctionTable.ANY,
                (calls, all) ->
                        new Conditionals(calls).extreme(BuiltInFunctionDefinitions.LEAST, all));
    }

    /** The values in their common type. */
    List<RexNode> unify(List<RexNode> values) {
        return unify(values, calls.types::common);
    }

    private List<RexNode> unify(
            List<RexNode> values,
            BiFunction<RelDataType, RelDataType, Optional<RelDataType>> meet) {
        RelDataType type = commonType(RexUtil.types(values), meet);
        return values.stream().map(value -> calls.cast(value, type)).toList();
    }

    RelDataType commonType(
            List<RelDataType> types,
            BiFunction<RelDataType, RelDataType, Optional<RelDataType>> meet) {
        RelDataType type =
                types.stream()
                        .reduce(
                                calls.types.of(SqlTypeName.NULL),
                                (left, right) ->
                                        meet.apply(left, right)
                                                .orElseThrow(() -> noCommonType(left, right)));
        return switch (Family.of(type)) {
            case NULL -> calls.types.of(SqlTypeName.TINYINT);
            case STRING -> calls.types.string();
            default -> type;
        };
    }

    private static UserError noCommonType(RelDataType left, RelDataType right) {
        ObjectRules.checkMeeting(left, right);
        return new UserError(
                Types.name(left)
                        + " and "
                        + Types.name(right)
                        + " have no common type. CAST one of them.");
    }

    /** The operands are conditions and results in turn, and last the result of ELSE. */
    private RexNode choose(List<RexNode> operands) {
        int last = operands.size() - 1;
        List<RexNode> results =
                unify(
                        IntStream.rangeClosed(0, last)
                                .filter(i -> i % 2 == 1 || i == last)
                                .mapToObj(operands::get)
                                .toList());
        if (last == 0) {
            return results.get(0);
        }
        List<RexNode> branches =
                IntStream.rangeClosed(0, last)
                        .mapToObj(
                                i ->
                                        i % 2 == 1 || i == last
                                                ? results.get(i / 2)
                                                : calls.cast(operands.get(i), SqlTypeName.BOOLEAN))
                        .toList();
        RelDataType type =
                calls.types.nullable(
                        results.get(0).getType(),
                        results.stream().anyMatch(result -> result.getType().isNullable()));
        return calls.builder.makeCall(type, SqlStdOperatorTable.CASE, branches);
    }

    private RexNode match(RexNode subject, List<RexNode> operands) {
        List<RexNode> branches = new ArrayList<>(operands);
        for (int i = 0; i < operands.size() - 1; i += 2) {
            branches.set(
                    i,
                    new Comparisons(calls)
                            .compare(SqlStdOperatorTable.EQUALS, subject, operands.get(i)));
        }
        return choose(branches);
    }

    /** The position of the first value among the others, or 0. */
    private RexNode field(List<RexNode> values) {
        List<RexNode> branches = new ArrayList<>();
        for (int i = 1; i < values.size(); i++) {
            branches.add(values.get(i));
            branches.add(calls.integer(i));
        }
        branches.add(calls.integer(0));
        return match(values.get(0), branches);
    }

    private RexNode coalesce(List<RexNode> values) {
        List<RexNode> unified = unify(values);
        // CASE stops at the first value, but names each twice, which nested calls would double
        // again.
        if (Util.skipLast(unified).stream()
                .anyMatch(
                        value ->
                                !RexUtil.isDeterministic(value)
                                        || Plans.finds(
                                                value::accept, SqlStdOperatorTable.CASE::equals))) {
            return builtIn(BuiltInFunctionDefinitions.COALESCE, unified);
        }
        List<RexNode> branches = new ArrayList<>();
        for (RexNode value : unified.subList(0, unified.size() - 1)) {
            branches.add(calls.flink(SqlStdOperatorTable.IS_NOT_NULL, value));
            branches.add(value);
        }
        branches.add(unified.get(unified.size() - 1));
        return choose(branches);
    }

    private RexNode extreme(BuiltInFunctionDefinition function, List<RexNode> values) {
        List<RexNode> unified = unify(values, calls.types::compared);
        if (unified.size() == 1) {
            return unified.get(0);
        }
        if (Family.of(unified.get(0)) == Family.STRING) {
            return unified.stream()
                    .reduce(
                            (left, right) ->
                                    calls.kernel(
                                            function.equals(BuiltInFunctionDefinitions.LEAST)
                                                    ? "least_text"
                                                    : "greatest_text",
                                            left,
                                            right))
                    .orElseThrow();
        }
        return builtIn(function, unified);
    }

    private RexNode builtIn(BuiltInFunctionDefinition function, List<RexNode> values) {
        return calls.flink(
                BridgingSqlFunction.of(calls.cluster(), function), values.get(0).getType(), values);
    }
}
