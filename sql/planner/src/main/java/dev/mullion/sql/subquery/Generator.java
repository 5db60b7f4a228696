package dev.mullion.sql.subquery;

import dev.mullion.sql.function.ArrayCalls;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.DialectOperator;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.parse.Positions;
import dev.mullion.udf.functions.Explode;
import dev.mullion.udf.kernel.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;

/**
 * The function of a LATERAL VIEW. Calcite sees a plain join to a table of the right shape, so none
 * of its correlation comes into play. {@link LateralViews} puts the function in its place.
 */
public final class Generator {
    private static final String OUTER = "_outer";

    /** How each function makes the one value that {@link Explode} takes. */
    private static final Map<String, FunctionTable.Entry> INPUTS = inputs();

    private final Calls calls;
    private final String name;
    private final FunctionTable.Entry input;
    private final boolean outer;

    private Generator(Calls calls, String name, FunctionTable.Entry input, boolean outer) {
        this.calls = calls;
        this.name = name;
        this.input = input;
        this.outer = outer;
    }

    public static Optional<Generator> find(Calls calls, String name, boolean outer) {
        return Optional.ofNullable(INPUTS.get(name.replaceFirst(OUTER + "$", "")))
                .map(input -> new Generator(calls, name, input, outer || name.endsWith(OUTER)));
    }

    public static Set<String> names() {
        return INPUTS.keySet();
    }

    /** A table with the function's columns, which must be that many. */
    public SqlNode shape(List<SqlNode> arguments, int columns, SqlParserPos position) {
        return SqlStdOperatorTable.UNNEST.createCall(
                position, new Shape(columns).createCall(position, input(arguments, position)));
    }

    /** The join's condition. It names a column of each side so that Calcite leaves it there. */
    public SqlNode condition(
            List<SqlNode> arguments, SqlNode left, SqlNode right, SqlParserPos position) {
        FunctionTable.Expansion marker =
                (ignored, operands) ->
                        calls.builder.makeCall(new LateralViews.Marker(this), operands);
        return new DialectOperator(name + " view", calls, new FunctionTable.Entry(3, 3, marker))
                .createCall(position, input(arguments, position), left, right);
    }

    String name() {
        return outer && !name.endsWith(OUTER) ? name + OUTER : name;
    }

    Explode function(RelDataType value) {
        return new Explode(FlinkTypeFactory.toLogicalType(value), outer, name.startsWith("pos"));
    }

    private SqlNode input(List<SqlNode> arguments, SqlParserPos position) {
        return new DialectOperator(name, calls, input).createCall(position, arguments);
    }

    private static Map<String, FunctionTable.Entry> inputs() {
        Map<String, FunctionTable.Entry> inputs = new HashMap<>();
        inputs.put("explode", unary(Generator::collection));
        inputs.put("explode_map", unary(Generator::collection));
        inputs.put("posexplode", unary(ArrayCalls::array));
        inputs.put("explode_numbers", unary((calls, n) -> calls.cast(n, SqlTypeName.BIGINT)));
        inputs.put(
                "explode_bitmap",
                unary((calls, b) -> calls.cast(b, calls.types.of(ValueType.BITMAP.sqlType()))));
        inputs.put("explode_split", FunctionTable.ALL.find("split_by_string").orElseThrow());
        inputs.put(
                "explode_json_array_json",
                unary((calls, json) -> calls.kernel("json_elements", json)));
        Map.of("int", ValueType.BIGINT, "double", ValueType.DOUBLE, "string", ValueType.STRING)
                .forEach(
                        (suffix, type) ->
                                inputs.put(
                                        "explode_json_array_" + suffix,
                                        unary((calls, json) -> elements(calls, json, type))));
        return inputs;
    }

    private static FunctionTable.Entry unary(BiFunction<Calls, RexNode, RexNode> expansion) {
        return new FunctionTable.Entry(1, 1, (calls, all) -> expansion.apply(calls, all.get(0)));
    }

    private static RexNode collection(Calls calls, RexNode value) {
        return SqlTypeUtil.isMap(value.getType()) ? value : ArrayCalls.array(calls, value);
    }

    private static RexNode elements(Calls calls, RexNode json, ValueType type) {
        return calls.cast(json, calls.types.array(calls.types.of(type.sqlType())));
    }

    /** A NULL array of the function's rows. Its operand gives only the type, and is not read. */
    private final class Shape extends SqlFunction implements SqlRexConvertlet {
        private final int columns;

        Shape(int columns) {
            super(
                    "$shape",
                    SqlKind.OTHER_FUNCTION,
                    null,
                    null,
                    OperandTypes.VARIADIC,
                    SqlFunctionCategory.SYSTEM);
            this.columns = columns;
        }

        @Override
        public RelDataType deriveType(
                SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
            RelDataType row =
                    calls.types.of(
                            function(validator.deriveType(scope, call.operand(0))).rowType());
            if (row.getFieldCount() != columns) {
                throw Positions.error(
                        call.getParserPosition(),
                        "%s() gives %d %s here, so AS must name that many, not %d. To join another table, write JOIN, not a comma."
                                .formatted(
                                        name,
                                        row.getFieldCount(),
                                        row.getFieldCount() == 1 ? "column" : "columns",
                                        columns));
            }
            return calls.types.array(row);
        }

        @Override
        public RexNode convertCall(SqlRexContext context, SqlCall call) {
            return calls.constant(null, context.getValidator().getValidatedNodeType(call));
        }
    }
}
