package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.connector.ProvidedTable;
import dev.mullion.connector.kafka.Mapping;
import dev.mullion.runtime.calc.CalcProjector;
import dev.mullion.sql.block.CalcCompiler;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.SelectTermContext;
import dev.mullion.sql.index.RowShape;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.parse.Subtrees;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.rel.Plans;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.mapping.Mappings;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.shaded.guava33.com.google.common.base.Suppliers;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.RowType;

/** The numbered values of a {@link Mapping} as it is built, and the names that stand for them. */
final class Values {
    private final List<ColumnDefinition> values = new ArrayList<>();
    private final List<Mapping.Step> steps = new ArrayList<>();
    private final Map<String, Integer> names = new LinkedHashMap<>();
    private final Set<Integer> used = new HashSet<>();

    /** A streaming one, in which now() is the time of each row. */
    private final Supplier<PlanningContext> context;

    Values(List<String> fields, ZoneId zone) {
        context =
                Suppliers.memoize(
                        () -> PlanningContext.detached(zone, RuntimeExecutionMode.STREAMING));
        for (String field : fields) {
            values.add(ColumnDefinition.of(field, SqlType.STRING));
            name(field, values.size() - 1);
        }
    }

    List<Mapping.Step> steps() {
        return List.copyOf(steps);
    }

    boolean has(String name) {
        return names.containsKey(Names.fold(name));
    }

    int named(String name) {
        return Objects.requireNonNull(names.get(Names.fold(name)));
    }

    /** From now on the name stands for this value. */
    void name(String name, int value) {
        names.put(Names.fold(name), value);
    }

    SqlType type(int value) {
        return values.get(value).type();
    }

    boolean isUsed(int value) {
        return used.contains(value);
    }

    int convert(int value, ColumnDefinition to, boolean lenient) {
        used.add(value);
        return add(new Mapping.Convert(value, type(value), to, lenient), to);
    }

    int compute(ExpressionContext expression, String place) {
        return compile(expression, "(", ")", place, false);
    }

    /** A truth value that is never NULL. */
    int test(ExpressionContext condition, String place, boolean filters) {
        return compile(condition, "IF((", "), TRUE, FALSE)", place, filters);
    }

    private int compile(
            ExpressionContext written, String before, String after, String place, boolean filters) {
        checkStandsAlone(written);
        List<Integer> visible = List.copyOf(names.values());
        List<ColumnDefinition> columns =
                names.entrySet().stream()
                        .map(name -> values.get(name.getValue()).withName(name.getKey()))
                        .toList();
        QueryContext query =
                new SplicedQuery(written)
                        .sql("SELECT " + before)
                        .copy(written)
                        .sql(after + " FROM message")
                        .parse();
        RelNode plan =
                context.get()
                        .query(
                                query,
                                Positions.of(
                                        ((SelectTermContext) query.queryTerm())
                                                .select()
                                                .relation(0)),
                                ProvidedTable.of(new RowShape(columns)))
                        .getCalciteTree();
        RexBuilder builder = plan.getCluster().getRexBuilder();
        RexNode value = storable(overScan(plan, written), builder);
        List<Integer> read = RelOptUtil.InputFinder.bits(value).asList();
        RowType input =
                (RowType)
                        FlinkTypes.schema(read.stream().map(columns::get).toList())
                                .toPhysicalRowDataType()
                                .getLogicalType();
        SqlType type =
                At.node(
                        written,
                        () -> FlinkTypes.toSql(FlinkTypeFactory.toLogicalType(value.getType())));
        CalcProjector code =
                new CalcProjector(
                        new CalcCompiler(
                                        input,
                                        builder,
                                        context.get().config(),
                                        Values.class.getClassLoader())
                                .compile(
                                        null,
                                        List.of(
                                                RexUtil.apply(
                                                        Mappings.target(read, columns.size()),
                                                        value))),
                        List.of(type.columnType()));
        read.forEach(column -> used.add(visible.get(column)));
        return add(
                new Mapping.Compute(
                        code, read.stream().mapToInt(visible::get).toArray(), type, place, filters),
                ColumnDefinition.of(place, type));
    }

    private int add(Mapping.Step step, ColumnDefinition result) {
        steps.add(step);
        values.add(result);
        return values.size() - 1;
    }

    /** A subquery could read a file, and a job outlives the variables of its session. */
    private static void checkStandsAlone(ExpressionContext written) {
        Set<Integer> ofSession =
                Set.of(
                        MullionLexer.USER_VARIABLE,
                        MullionLexer.SYSTEM_VARIABLE,
                        MullionLexer.PARAMETER);
        if (!Subtrees.ofRule(written, MullionParser.RULE_query).isEmpty()
                || SplicedQuery.tokens(written)
                        .anyMatch(token -> ofSession.contains(token.getType()))) {
            throw notOfOneRow(written);
        }
    }

    private static RexNode overScan(RelNode query, ExpressionContext written) {
        RelNode plan = query;
        RexNode value = Plans.columns(plan).get(0);
        for (; plan instanceof Project project; plan = plan.getInput(0)) {
            value = RelOptUtil.pushPastProject(value, project);
        }
        if (!(plan instanceof TableScan) || RexOver.containsOver(value)) {
            throw notOfOneRow(written);
        }
        return value;
    }

    /** Casts the types that no column has. */
    private static RexNode storable(RexNode value, RexBuilder builder) {
        RelDataType type = value.getType();
        boolean foreignTime =
                type.getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
                        || (type.getSqlTypeName() == SqlTypeName.TIMESTAMP
                                && type.getPrecision() > SqlType.MAX_DATETIME_PRECISION);
        if (!foreignTime && !SqlTypeUtil.isNull(type)) {
            return value;
        }
        var types = builder.getTypeFactory();
        RelDataType wanted =
                foreignTime
                        ? types.createSqlType(SqlTypeName.TIMESTAMP, SqlType.MAX_DATETIME_PRECISION)
                        : types.createSqlType(SqlTypeName.VARCHAR, Integer.MAX_VALUE);
        return builder.makeCast(types.createTypeWithNullability(wanted, true), value);
    }

    private static UserError notOfOneRow(ExpressionContext written) {
        return Positions.error(
                written,
                "An expression of a Routine Load sees one row. It cannot hold a subquery, an aggregate, a window function or a variable.");
    }
}
