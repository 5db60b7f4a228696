package dev.mullion.sql.dialect;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.text.Collation;
import dev.mullion.sql.aggregate.Aggregates;
import dev.mullion.sql.aggregate.DialectAggregate;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Casts;
import dev.mullion.sql.function.Coercibility;
import dev.mullion.sql.function.CollationMarks;
import dev.mullion.sql.function.ConstantFolder;
import dev.mullion.sql.function.DialectOperator;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.function.Types;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.subquery.Generator;
import dev.mullion.sql.subquery.JoinUnnesting;
import dev.mullion.sql.subquery.Subquery;
import dev.mullion.sql.window.WindowCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkConvertletTable;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Finds the operators of one statement: the dialect's own first, then Flink's and the user's. */
public final class DialectFunctions implements SqlRexConvertletTable {
    public static final ConfigOption<Boolean> STRICT_CAST =
            ConfigOptions.key("mullion.strict-cast")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether a CAST that does not convert is an error instead of NULL.");

    private static final Set<String> WINDOW_ONLY = Set.copyOf(WindowCalls.namesThatNeedOver());

    private final Calls calls;
    private final SqlOperatorTable flink;
    private final Map<String, Optional<SqlOperator>> own = new HashMap<>();
    private final Function<SqlNode, RelNode> planner;
    private int subqueries;

    /** The planner validates, converts and finishes a query on its own. */
    public DialectFunctions(
            RelOptCluster cluster, SqlOperatorTable flink, Function<SqlNode, RelNode> planner) {
        this.planner = planner;
        this.calls = new Calls(cluster);
        this.flink = flink;
    }

    public Subquery newSubquery() {
        return new Subquery(calls, "subquery " + ++subqueries, planner);
    }

    /**
     * The condition that makes a LEFT join a semi or anti join. It takes the real one, then a
     * column of each side.
     */
    public SqlOperator semiJoin(JoinRelType type) {
        SqlOperator marker = requireNonNull(JoinUnnesting.SEMI_JOINS.get(type));
        return new DialectOperator(
                marker.getName(),
                calls,
                new FunctionTable.Entry(
                        3, 3, (ignored, operands) -> calls.builder.makeCall(marker, operands)));
    }

    /** The function of a LATERAL VIEW. */
    public Optional<Generator> generator(String name, boolean outer) {
        return Generator.find(calls, name, outer);
    }

    public ConstantFolder folder() {
        return new ConstantFolder(calls);
    }

    /** {@code value COLLATE collation}. */
    public SqlNode collate(SqlNode value, Collation collation) {
        return marked(value, new Coercibility(Coercibility.Strength.CLAUSE, collation));
    }

    public SqlNode collatedColumn(SqlNode column, Collation collation) {
        return marked(column, new Coercibility(Coercibility.Strength.COLUMN, collation));
    }

    private SqlNode marked(SqlNode value, Coercibility coercibility) {
        calls.awaitCollations(true);
        return new DialectOperator(
                        "$" + coercibility,
                        calls,
                        new FunctionTable.Entry(
                                1,
                                1,
                                (ignored, operands) ->
                                        CollationMarks.collated(
                                                calls, operands.get(0), coercibility)))
                .createCall(value.getParserPosition(), value);
    }

    /**
     * Completes a query or subquery that was converted with these operators, unless {@link
     * #applyCollations} must.
     */
    public RelNode finish(RelNode plan) {
        return calls.awaitsCollations() ? plan : plan.accept(new PlanFinisher(calls));
    }

    /** A statement's plan, and by position the collations of its result columns that have one. */
    public record Finished(RelNode plan, Map<Integer, Collation> collations) {}

    /**
     * The last step for the whole statement. Only now can a subquery know its outer columns'
     * collations.
     */
    public Finished applyCollations(RelNode plan) {
        if (!calls.awaitsCollations()) {
            return new Finished(plan, Map.of());
        }
        calls.awaitCollations(false);
        CollationPass.Rows rows = new CollationPass(calls).finish(plan);
        Map<Integer, Collation> collations = new HashMap<>();
        for (Ord<Coercibility> column : Ord.zip(rows.columns())) {
            column.e.declared().ifPresent(collation -> collations.put(column.i, collation));
        }
        return new Finished(rows.node(), collations);
    }

    public void noteSession() {
        calls.noteSession();
    }

    /** Whether planning has read the clock, a variable or the current database. */
    public boolean readSession() {
        return calls.readSession();
    }

    public Types types() {
        return calls.types;
    }

    /** A call of one of the dialect's own functions or operators, such as {@code +}. */
    public SqlCall call(String name, SqlParserPos position, List<SqlNode> operands) {
        return own(name)
                .orElseThrow(() -> Positions.error(position, name + " is not supported."))
                .createCall(position, operands);
    }

    /** The same on a plan's expressions, for a rule. */
    public static RexNode call(RelOptCluster cluster, String name, List<RexNode> operands) {
        return FunctionTable.ALL.expand(new Calls(cluster), name, operands.toArray(RexNode[]::new));
    }

    public SqlOperator cast(LogicalType type, boolean neverStrict) {
        RelDataType target = calls.types.of(type);
        boolean strict = !neverStrict && calls.session().getTableConfig().get(STRICT_CAST);
        // Calcite tells calls apart by their operators' names.
        return new DialectOperator(
                (strict ? "cast to " : "try_cast to ") + type,
                calls,
                new FunctionTable.Entry(
                        1,
                        1,
                        (ignored, operands) ->
                                strict
                                        ? new Casts(calls).strict(operands.get(0), target)
                                        : calls.cast(operands.get(0), target)));
    }

    public Optional<SqlOperator> find(List<String> path, SqlParserPos position) {
        String name = Names.fold(String.join(".", path));
        if (generator(name, false).isPresent()) {
            throw Positions.error(
                    position,
                    name
                            + "() makes rows, so it belongs in FROM: t LATERAL VIEW "
                            + name
                            + "(...) v AS c.");
        }
        if (WINDOW_ONLY.contains(name)) {
            throw Positions.error(position, name + "() needs an OVER clause.");
        }
        return name.startsWith("$")
                ? Optional.empty()
                : own(name).or(() -> flinks(new SqlIdentifier(path, position)));
    }

    /** Flink generates code that does not compile for its bitmap aggregates in a batch GROUP BY. */
    public void checkGroupable(SqlOperator aggregate, SqlParserPos position) {
        String name = Names.fold(aggregate.getName());
        if (calls.session().isBatchMode() && name.matches("bitmap_\\w+_agg")) {
            throw Positions.error(
                    position,
                    "In a batch query "
                            + name
                            + "() needs an OVER clause. To count values, use count(DISTINCT x).");
        }
    }

    /** Every function's name, for suggestions. */
    public List<String> names() {
        return Stream.of(
                        FunctionTable.ALL.names().stream(),
                        Aggregates.ALL.keySet().stream(),
                        Arrays.stream(
                                calls.session().getFunctionCatalog().getUserDefinedFunctions()),
                        FlinkSqlOperatorTable.instance(true).getOperatorList().stream()
                                .filter(SqlFunction.class::isInstance)
                                .map(SqlOperator::getName),
                        WINDOW_ONLY.stream())
                .flatMap(names -> names)
                .map(Names::fold)
                .filter(name -> name.matches("\\w+"))
                .toList();
    }

    @Override
    public @Nullable SqlRexConvertlet get(SqlCall call) {
        if (call.getOperator() instanceof SqlRexConvertlet convertlet) {
            return convertlet;
        }
        if (call.getKind() == SqlKind.CAST) {
            // Calcite adds these for UNION. They are to convert as the user's own would.
            return (context, cast) ->
                    calls.cast(
                            context.convertExpression(cast.operand(0)),
                            cast.<SqlDataTypeSpec>operand(1).deriveType(context.getValidator()));
        }
        return FlinkConvertletTable.INSTANCE.get(call);
    }

    private Optional<SqlOperator> own(String name) {
        return own.computeIfAbsent(
                name,
                key ->
                        FunctionTable.ALL
                                .find(name)
                                .<SqlOperator>map(entry -> new DialectOperator(name, calls, entry))
                                .or(
                                        () ->
                                                Optional.ofNullable(Aggregates.ALL.get(name))
                                                        .map(
                                                                entry ->
                                                                        new DialectAggregate(
                                                                                name, calls,
                                                                                entry))));
    }

    private Optional<SqlOperator> flinks(SqlIdentifier name) {
        List<SqlOperator> found = new ArrayList<>();
        flink.lookupOperatorOverloads(
                name,
                SqlFunctionCategory.USER_DEFINED_FUNCTION,
                SqlSyntax.FUNCTION,
                found,
                SqlNameMatchers.withCaseSensitive(false));
        return found.stream().findFirst();
    }
}
