package dev.mullion.sql.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.calc.Logic;
import dev.mullion.columnar.calc.Recoding;
import dev.mullion.columnar.calc.TextMatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The steps that compare strings with constants, or choose among constant strings. */
record TextSteps(FormulaCompiler formula) {
    /** The values among which a CASE chooses. */
    static List<RexNode> results(RexCall choice) {
        List<RexNode> operands = choice.getOperands();
        return IntStream.range(0, operands.size())
                .filter(at -> at % 2 == 1 || at == operands.size() - 1)
                .mapToObj(operands::get)
                .toList();
    }

    @Nullable IntSupplier translation(RexCall call) {
        return switch (call.getKind()) {
            case EQUALS, OR -> oneOf(RelOptUtil.disjunctions(call), SqlKind.EQUALS);
            case NOT_EQUALS, AND -> oneOf(RelOptUtil.conjunctions(call), SqlKind.NOT_EQUALS);
            case CASE -> choice(call);
            default -> call.getOperator().getName().equals("$like") ? like(call) : null;
        };
    }

    /** If each part compares the same value with a constant in this way. */
    private @Nullable IntSupplier oneOf(List<RexNode> parts, SqlKind kind) {
        if (parts.isEmpty() || !parts.stream().allMatch(part -> part.isA(kind))) {
            return null;
        }
        RexNode tested = operand(parts.get(0), 0);
        List<String> constants = new ArrayList<>();
        for (RexNode part : parts) {
            if (operand(part, 0).equals(tested)) {
                text(operand(part, 1)).ifPresent(constants::add);
            }
        }
        if (constants.size() < parts.size() || !SqlTypeUtil.isCharacter(tested.getType())) {
            return null;
        }
        return () -> {
            int found = test(new TextMatch.OneOf(bytes(constants)), tested);
            return kind == SqlKind.EQUALS ? found : formula.call(Logic.NOT, found);
        };
    }

    private @Nullable IntSupplier like(RexCall call) {
        String pattern = text(operand(call, 1)).orElse("_");
        String escape = text(operand(call, 2)).orElse("");
        if (!escape.equals("\\") || pattern.contains("_") || pattern.contains(escape)) {
            return null;
        }
        byte[][] parts = bytes(Arrays.asList(pattern.split("%+", -1)));
        return () ->
                test(
                        parts.length == 1 ? new TextMatch.OneOf(parts) : new TextMatch.Like(parts),
                        operand(call, 0));
    }

    private @Nullable IntSupplier choice(RexCall call) {
        List<RexNode> texts = results(call).stream().filter(part -> !RexUtil.isNull(part)).toList();
        if (call.getType().getSqlTypeName() != SqlTypeName.VARCHAR
                || texts.isEmpty()
                || texts.stream().anyMatch(part -> text(part).isEmpty())) {
            return null;
        }
        BytesColumnBuilder entries = new BytesColumnBuilder();
        texts.forEach(part -> entries.append(text(part).orElseThrow().getBytes(UTF_8)));
        Recoding lookup = new Recoding.Lookup(((BytesColumn) entries.build()).dictionary());
        return () ->
                formula.call(
                        lookup,
                        formula.choice(
                                call,
                                part ->
                                        formula.constant(
                                                RexUtil.isNull(part)
                                                        ? null
                                                        : Long.valueOf(texts.indexOf(part)))));
    }

    private int test(TextMatch test, RexNode text) {
        return formula.call(test, formula.value(text));
    }

    private static RexNode operand(RexNode call, int position) {
        return CalcCompiler.withoutIdleCasts(((RexCall) call).getOperands().get(position));
    }

    private static Optional<String> text(RexNode node) {
        return CalcCompiler.withoutIdleCasts(node) instanceof RexLiteral literal
                        && SqlTypeUtil.isCharacter(literal.getType())
                ? Optional.ofNullable(literal.getValueAs(String.class))
                : Optional.empty();
    }

    private static byte[][] bytes(List<String> texts) {
        return texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }
}
