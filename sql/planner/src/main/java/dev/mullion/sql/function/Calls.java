package dev.mullion.sql.function;

import dev.mullion.udf.functions.Once;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.FunctionIdentifier;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.planner.calcite.FlinkContext;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.jspecify.annotations.Nullable;

/** Builds the row expressions of one statement, from Flink's operators and our kernels. */
public final class Calls {

    public final Types types;
    public final RexBuilder builder;
    private final RelOptCluster cluster;
    private final FlinkContext session;
    private final Instant started = Instant.now();
    private boolean readSession;
    private boolean awaitsCollations;

    public Calls(RelOptCluster cluster) {
        this.cluster = cluster;
        this.builder = cluster.getRexBuilder();
        this.types = new Types(ShortcutUtils.unwrapTypeFactory(cluster));
        this.session = ShortcutUtils.unwrapContext(cluster);
    }

    public RelOptCluster cluster() {
        return cluster;
    }

    public FlinkContext session() {
        return session;
    }

    /** When the statement began, on the session's clock. */
    LocalDateTime started() {
        noteSession();
        return LocalDateTime.ofInstant(started, session.getTableConfig().getLocalTimeZone());
    }

    /** Records that the statement depends on the clock, a variable or the current database. */
    public void noteSession() {
        readSession = true;
    }

    public boolean readSession() {
        return readSession;
    }

    /** Whether the statement has a collation, and {@code CollationPass} is yet to run. */
    public boolean awaitsCollations() {
        return awaitsCollations;
    }

    public void awaitCollations(boolean value) {
        awaitsCollations = value;
    }

    RexNode zone() {
        return text(session.getTableConfig().getLocalTimeZone().getId());
    }

    public RexNode text(String text) {
        return constant(text, types.string());
    }

    public RexNode integer(int value) {
        return constant(value, types.of(SqlTypeName.INTEGER));
    }

    public RexNode constant(@Nullable Object value, RelDataType type) {
        return RexConstants.literal(builder, value, type).orElseThrow();
    }

    public RexNode cast(RexNode value, RelDataType type) {
        return new Casts(this).cast(value, type);
    }

    public RexNode cast(RexNode value, SqlTypeName type) {
        return cast(value, types.of(type));
    }

    public RexNode toText(RexNode value) {
        return Family.of(value) == Family.STRING ? value : cast(value, types.string());
    }

    /** One of Flink's operators, which derives its own type. */
    public RexNode flink(SqlOperator operator, RexNode... operands) {
        return builder.makeCall(operator, operands);
    }

    /** One of Flink's operators that is NULL just when an operand is. */
    public RexNode flink(SqlOperator operator, RelDataType type, List<RexNode> operands) {
        return builder.makeCall(
                types.nullable(
                        type,
                        operands.stream().anyMatch(operand -> operand.getType().isNullable())),
                operator,
                operands);
    }

    /** CASE WHEN condition THEN result ELSE otherwise END, for two values of one type. */
    public RexNode choose(RexNode condition, RexNode result, RexNode otherwise) {
        if (condition instanceof RexLiteral) {
            return condition.isAlwaysTrue() ? result : otherwise;
        }
        RelDataType type =
                types.nullable(
                        result.getType(),
                        result.getType().isNullable() || otherwise.getType().isNullable());
        return builder.makeCall(
                type, SqlStdOperatorTable.CASE, List.of(condition, result, otherwise));
    }

    /** Calls a kernel, casting the arguments to its parameters. Constants are computed at once. */
    public RexNode kernel(String name, RexNode... arguments) {
        return new Kernels(this).call(name, null, List.of(arguments));
    }

    public RexNode kernel(String name, RelDataType result, RexNode... arguments) {
        return new Kernels(this).call(name, result, List.of(arguments));
    }

    public RexNode function(
            String name, ScalarFunction function, RelDataType result, List<RexNode> operands) {
        return builder.makeCall(types.nullable(result, true), operator(name, function), operands);
    }

    /** The value, in a call that the optimizer neither copies nor takes for one of another name. */
    public RexNode once(RexNode value, String name) {
        Once once = new Once(FlinkTypeFactory.toLogicalType(value.getType()));
        return builder.makeCall(
                value.getType(), operator("once", once), List.of(value, text(name)));
    }

    /**
     * Calcite tells calls apart by name, so a name must hold this of whatever else the function
     * depends on.
     */
    public static String fingerprint(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "");
    }

    /** The $ keeps Flink's push-down from taking this for its own function of that name. */
    public SqlOperator operator(String name, FunctionDefinition function) {
        return BridgingSqlFunction.of(
                cluster,
                ContextResolvedFunction.permanent(FunctionIdentifier.of("$" + name), function));
    }

    public SqlAggFunction aggregate(String name, FunctionDefinition function) {
        return BridgingSqlAggFunction.of(
                session,
                ShortcutUtils.unwrapTypeFactory(cluster),
                ContextResolvedFunction.permanent(FunctionIdentifier.of("$" + name), function));
    }
}
