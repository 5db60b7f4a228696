package dev.mullion.sql.aggregate;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.DialectOperator;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate as the user wrote it, until it is expanded for GROUP BY or for a window. */
public final class DialectAggregate extends SqlAggFunction {
    private final Calls calls;
    private final AggregateTable.Entry entry;

    public DialectAggregate(String name, Calls calls, AggregateTable.Entry entry) {
        super(
                name,
                null,
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.calls = calls;
        this.entry = entry;
    }

    RexNode expand(
            AggregateExpansion.Parts parts,
            Aggregates.Use use,
            boolean distinct,
            List<RexNode> arguments) {
        return entry.expansion()
                .expand(
                        new Aggregates(calls, parts, getName().replace("$", ""), use, distinct),
                        arguments);
    }

    /** The aggregate that gives the size of this one's bitmap or sketch, if it gives either. */
    Optional<DialectAggregate> size() {
        return Optional.ofNullable(entry.size())
                .map(
                        size ->
                                new DialectAggregate(
                                        getName(),
                                        calls,
                                        new AggregateTable.Entry(
                                                entry.leastArguments(),
                                                entry.mostArguments(),
                                                size,
                                                null)));
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        DialectOperator.checkArgumentCount(call, entry.leastArguments(), entry.mostArguments());
        try {
            return type(
                    call.getOperandList().stream()
                            .map(operand -> validator.deriveType(scope, operand))
                            .toList());
        } catch (UserError error) {
            throw Positions.place(call.getParserPosition(), error);
        }
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return type(binding.collectOperandTypes());
    }

    private RelDataType type(List<RelDataType> arguments) {
        List<RexNode> placeholders =
                arguments.stream()
                        .<RexNode>map(type -> calls.builder.makeInputRef(type, 0))
                        .toList();
        RexNode result =
                expand(
                        (function, operands, distinct) ->
                                calls.builder.makeInputRef(resultType(function, operands), 0),
                        Aggregates.Use.TYPING,
                        false,
                        placeholders);
        return calls.types.nullable(result.getType(), !getName().startsWith("count"));
    }

    private RelDataType resultType(SqlAggFunction function, List<RexNode> operands) {
        return function.inferReturnType(
                new Aggregate.AggCallBinding(
                        calls.builder.getTypeFactory(),
                        function,
                        List.of(),
                        RexUtil.types(operands),
                        0,
                        false));
    }
}
