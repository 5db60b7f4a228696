package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.List;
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

/**
 * An aggregate of GROUP BY, until {@link AggregateExpansion} rewrites it into Flink's aggregates.
 */
final class DialectAggregate extends SqlAggFunction {
    private final Calls calls;
    private final Aggregates.Entry entry;

    DialectAggregate(String name, Calls calls, Aggregates.Entry entry) {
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

    RexNode expand(Aggregates.Parts parts, boolean distinct, List<RexNode> arguments) {
        return entry.expansion().apply(new Aggregates(calls, parts, distinct), arguments);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        DialectOperator.checkArgumentCount(call, 1, entry.mostArguments());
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
                        (function, operands) ->
                                calls.builder.makeInputRef(resultType(function, operands), 0),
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
