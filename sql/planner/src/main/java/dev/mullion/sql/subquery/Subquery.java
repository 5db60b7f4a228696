package dev.mullion.sql.subquery;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.sql.aggregate.OwnAggregate;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Comparisons;
import dev.mullion.sql.function.DialectOperator;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A subquery as a function of the outer columns that it reads. Calcite sees an ordinary call on the
 * outside and constants on the inside, so none of its decorrelation, which gives wrong answers for
 * NULLs, empty groups and limits, comes into play. {@link Unnesting} turns the calls into joins.
 */
public final class Subquery {
    /** How a call uses the subquery's rows. */
    public enum Use {
        SCALAR,
        EXISTS,
        LATERAL
    }

    private static final String PARAMETER = "parameter ";

    private final Calls calls;
    private final String name;
    private final Function<SqlNode, RelNode> planner;
    private final List<SqlNode> outerColumns = new ArrayList<>();
    private List<RelDataType> parameterTypes = List.of();
    private @Nullable RelNode plan;

    public Subquery(Calls calls, String name, Function<SqlNode, RelNode> planner) {
        this.calls = calls;
        this.name = name;
        this.planner = planner;
    }

    /** What stands for an outer column within the subquery. */
    public SqlNode parameter(SqlNode outerColumn) {
        int index =
                IntStream.range(0, outerColumns.size())
                        .filter(i -> outerColumns.get(i).equalsDeep(outerColumn, Litmus.IGNORE))
                        .findFirst()
                        .orElse(outerColumns.size());
        if (index == outerColumns.size()) {
            outerColumns.add(outerColumn);
        }
        return operator(
                        PARAMETER + index,
                        (ignored, none) -> parameter(index, parameterTypes.get(index)))
                .createCall(outerColumn.getParserPosition());
    }

    public static boolean isParameter(SqlNode node) {
        return node instanceof SqlCall call
                && call.getOperator() instanceof DialectOperator operator
                && operator.getName().contains(PARAMETER);
    }

    public boolean isCorrelated() {
        return !outerColumns.isEmpty();
    }

    public List<SqlNode> outerColumns() {
        return outerColumns.stream()
                .map(column -> column.clone(column.getParserPosition()))
                .toList();
    }

    /** Plans the subquery once the types of its outer columns are known. */
    public RelNode plan(SqlNode query, List<RelDataType> outerTypes) {
        if (plan == null) {
            parameterTypes = outerTypes;
            plan = planner.apply(query);
        }
        return plan;
    }

    public SqlNode scalar(SqlNode query, SqlParserPos position) {
        return call(
                "scalar",
                query,
                List.of(),
                position,
                (rows, outer) ->
                        use(
                                Use.SCALAR,
                                rows,
                                outer,
                                calls.types.nullable(
                                        rows.getRowType().getFieldList().get(0).getType(), true)));
    }

    public SqlNode exists(SqlNode query, SqlParserPos position) {
        return call("exists", query, List.of(), position, this::exists);
    }

    /** {@code value comparison ANY (query)}, which is NULL if no row matches but one might. */
    public SqlNode any(
            SqlOperator comparison, SqlNode value, SqlNode query, SqlParserPos position) {
        return call(
                "any",
                query,
                List.of(value),
                position,
                (rows, operands) -> {
                    List<RexNode> outer = operands.subList(0, outerColumns.size());
                    RexNode left = Util.last(operands);
                    List<RexNode> values =
                            left.isA(SqlKind.ROW) ? ((RexCall) left).getOperands() : List.of(left);
                    List<RexNode> parameters =
                            IntStream.range(0, values.size())
                                    .mapToObj(
                                            i ->
                                                    parameter(
                                                            outer.size() + i,
                                                            values.get(i).getType()))
                                    .toList();
                    List<RexNode> columns = calls.builder.identityProjects(rows.getRowType());
                    RexNode matches =
                            new Comparisons(calls).compareRows(comparison, parameters, columns);
                    List<RexNode> all = Plans.concat(outer, values);
                    RexNode found =
                            exists(
                                    LogicalFilter.create(
                                            extremesIfEnough(rows, comparison), matches),
                                    all);
                    // For one value, the NULL cases need no comparison of every pair, unless a cast
                    // may fail.
                    RexNode mightMatch =
                            values.size() > 1
                                            || (Family.of(left) == Family.STRING)
                                                    != (Family.of(columns.get(0)) == Family.STRING)
                                    ? exists(LogicalFilter.create(rows, isNull(matches)), all)
                                    : calls.flink(
                                            SqlStdOperatorTable.OR,
                                            columns.get(0).getType().isNullable()
                                                    ? exists(
                                                            LogicalFilter.create(
                                                                    rows, isNull(columns.get(0))),
                                                            outer)
                                                    : calls.builder.makeLiteral(false),
                                            calls.flink(
                                                    SqlStdOperatorTable.AND,
                                                    isNull(left),
                                                    exists(rows, outer)));
                    return calls.flink(
                            SqlStdOperatorTable.OR,
                            found,
                            calls.flink(
                                    SqlStdOperatorTable.AND,
                                    mightMatch,
                                    calls.constant(null, found.getType())));
                });
    }

    /**
     * The join condition that ties a LATERAL subquery to the left side. It names one of the
     * subquery's columns only so that Calcite leaves it in the join.
     */
    public SqlNode lateral(SqlNode query, SqlNode ownColumn, SqlParserPos position) {
        return call(
                "lateral",
                query,
                List.of(ownColumn),
                position,
                (rows, operands) ->
                        use(Use.LATERAL, rows, operands, calls.types.of(SqlTypeName.BOOLEAN)));
    }

    /** For any comparison but equality, the least and the greatest row decide. */
    private RelNode extremesIfEnough(RelNode rows, SqlOperator comparison) {
        RelDataType type = Plans.columns(rows).get(0).getType();
        if (comparison.getKind() == SqlKind.EQUALS
                || isCorrelated()
                || !(Family.of(type).isNumeric() || Family.of(type).hasDate())
                || Plans.width(rows) > 1) {
            return rows;
        }
        RelNode extremes =
                LogicalUnion.create(
                        Stream.of(AggregateKind.MIN, AggregateKind.MAX)
                                .<RelNode>map(
                                        extreme ->
                                                LogicalAggregate.create(
                                                        rows,
                                                        List.of(),
                                                        ImmutableBitSet.of(),
                                                        null,
                                                        List.of(
                                                                OwnAggregate.call(
                                                                        extreme,
                                                                        false,
                                                                        List.of(0),
                                                                        -1,
                                                                        calls.types.nullable(
                                                                                type, true)))))
                                .toList(),
                        true);
        RexNode extreme = Plans.columns(extremes).get(0);
        return Plans.project(
                LogicalFilter.create(
                        extremes, calls.flink(SqlStdOperatorTable.IS_NOT_NULL, extreme)),
                List.of(Plans.declared(calls.builder, extreme, type)));
    }

    private SqlNode call(
            String kind,
            SqlNode query,
            List<SqlNode> more,
            SqlParserPos position,
            BiFunction<RelNode, List<RexNode>, RexNode> expansion) {
        return operator(
                        kind,
                        (ignored, operands) ->
                                expansion.apply(
                                        plan(
                                                query,
                                                RexUtil.types(
                                                        operands.subList(0, outerColumns.size()))),
                                        operands))
                .createCall(position, Plans.concat(outerColumns(), more));
    }

    private SqlOperator operator(String kind, FunctionTable.Expansion expansion) {
        return new DialectOperator(
                name + " " + kind, calls, new FunctionTable.Entry(0, FunctionTable.ANY, expansion));
    }

    private RexNode isNull(RexNode value) {
        return calls.flink(SqlStdOperatorTable.IS_NULL, value);
    }

    private RexNode exists(RelNode rows, List<RexNode> arguments) {
        return use(Use.EXISTS, rows, arguments, calls.types.of(SqlTypeName.BOOLEAN));
    }

    private RexNode use(Use use, RelNode rows, List<RexNode> arguments, RelDataType type) {
        return calls.builder.makeCall(type, new Call(this, use, rows, type), arguments);
    }

    private RexNode parameter(int index, RelDataType type) {
        RelDataType nullable =
                calls.types.nullable(
                        Family.of(type) == Family.NULL ? calls.types.of(SqlTypeName.TINYINT) : type,
                        true);
        return calls.builder.makeCall(nullable, new Parameter(this, index, nullable), List.of());
    }

    /** In a plan, a use of the subquery. Its operands are the values of the parameters. */
    public static final class Call extends SqlFunction {
        public final Subquery subquery;
        public final Use use;
        public final RelNode rows;

        private Call(Subquery subquery, Use use, RelNode rows, RelDataType type) {
            super(
                    subquery.name + " " + use + " " + rows.getId(),
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.explicit(type),
                    null,
                    null,
                    SqlFunctionCategory.SYSTEM);
            this.subquery = subquery;
            this.use = use;
            this.rows = rows;
        }

        public Call over(RelNode others, RelDataType type) {
            return new Call(subquery, use, others, type);
        }
    }

    /** In the subquery's plan, the value of an outer column. */
    public static final class Parameter extends SqlFunction {
        public final Subquery subquery;
        public final int index;

        private Parameter(Subquery subquery, int index, RelDataType type) {
            super(
                    subquery.name + " parameter " + index,
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.explicit(type),
                    null,
                    null,
                    SqlFunctionCategory.SYSTEM);
            this.subquery = subquery;
            this.index = index;
        }
    }
}
