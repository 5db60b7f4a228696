package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.sink.LoadSink;
import dev.mullion.connector.source.ScanTable;
import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.runtime.calc.CalcOptions;
import dev.mullion.runtime.group.GroupOptions;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.sql.access.Secrets;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.dialect.LongExpressions;
import dev.mullion.sql.function.InLists;
import dev.mullion.sql.grammar.MullionParser.AssignmentContext;
import dev.mullion.sql.grammar.MullionParser.ColumnContext;
import dev.mullion.sql.grammar.MullionParser.DefaultValueContext;
import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.SetNamesContext;
import dev.mullion.sql.grammar.MullionParser.SetSettingContext;
import dev.mullion.sql.grammar.MullionParser.SetUserVariableContext;
import dev.mullion.sql.grammar.MullionParser.SettingNameContext;
import dev.mullion.sql.index.IndexRewrite;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.join.JoinOptions;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.planner.ConstantRows;
import dev.mullion.sql.planner.DialectOptions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.planner.ThetaOnlyNestedLoopRule;
import dev.mullion.sql.stream.StreamPhysicalBundledAggregate;
import dev.mullion.sql.window.WindowAggregates;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Context;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.SetOperation;
import org.jspecify.annotations.Nullable;

/** SET, of system variables, user variables and Flink's settings. All succeed or none does. */
public final class SetStatement {
    /** The classes that declare the settings which SQL users change, and which we can check. */
    private static final List<Class<?>> DECLARING_CLASSES =
            List.of(
                    ConstantRows.class,
                    ThetaOnlyNestedLoopRule.class,
                    CoreOptions.class,
                    BlockOptions.class,
                    CalcOptions.class,
                    GroupOptions.class,
                    WindowOptions.class,
                    WindowAggregates.class,
                    JoinOptions.class,
                    ExecutionOptions.class,
                    PipelineOptions.class,
                    RestartStrategyOptions.class,
                    TableConfigOptions.class,
                    ExecutionConfigOptions.class,
                    OptimizerConfigOptions.class,
                    DialectOptions.class,
                    JobPlan.class,
                    StreamPhysicalBundledAggregate.class,
                    CheckpointingOptions.class,
                    DialectFunctions.class,
                    InLists.class,
                    LongExpressions.class,
                    IndexRewrite.class,
                    Rebuilds.class,
                    LoadSink.class,
                    ScanTable.class);

    private final PlanningContext context;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();

    private SetStatement(PlanningContext context) {
        this.context = context;
    }

    static Operation of(SetContext statement, PlanningContext context) {
        SetStatement set = new SetStatement(context);
        statement.assignment().forEach(set::assign);
        if (set.settings.size() > 1) {
            return set.new Several();
        }
        var setting = set.settings.entrySet().iterator().next();
        return set.new One(setting.getKey(), setting.getValue());
    }

    private void assign(AssignmentContext assignment) {
        if (assignment instanceof SetUserVariableContext user) {
            settings.put(
                    UserVariables.key(Names.text(user.USER_VARIABLE().getSymbol())),
                    UserVariables.encode(LoneExpressions.value(user.expression(), context)));
        } else if (assignment instanceof SetNamesContext names) {
            assign(
                    names,
                    Variables.named("character_set_client"),
                    names.charset == null ? null : Names.of(names.charset));
            if (names.COLLATE() != null
                    && !Names.fold(Names.text(names.getStop())).endsWith("_bin")) {
                warnings.add(
                        "The collation has no effect: a literal takes that of the column it meets.");
            }
        } else {
            assign((SetSettingContext) assignment);
        }
    }

    public static String name(SettingNameContext target) {
        return target.getChildCount() == 1 ? Names.of(target) : target.getText();
    }

    /** Whether it names a system variable, and not one of Flink's settings. */
    public static boolean isVariable(SettingNameContext target) {
        return target.SYSTEM_VARIABLE() != null || !name(target).contains(".");
    }

    private void assign(SetSettingContext assignment) {
        SettingNameContext target = assignment.settingName();
        String name = name(target);
        if (name.equalsIgnoreCase("password")) {
            throw Secrets.syntaxError();
        }
        if (assignment.GLOBAL() != null || Names.fold(name).startsWith("global.")) {
            warnings.add("There are no global variables: the value lasts for this session.");
        }
        String value = assignment.ON() != null ? "ON" : text(assignment.expression());
        if (isVariable(target)) {
            assign(assignment, At.node(target, () -> Variables.named(name)), value);
        } else if (value == null) {
            throw Positions.error(
                    assignment, "Write RESET " + SqlStrings.quote(name) + " instead.");
        } else {
            assignFlinkSetting(assignment, name, value);
        }
    }

    /**
     * @param value null for DEFAULT
     */
    private void assign(AssignmentContext place, Variable variable, @Nullable String value) {
        ConfigOption<?> option = variable.option();
        boolean workers = option.equals(CoreOptions.DEFAULT_PARALLELISM);
        // As in Doris, no workers means as many as there are by default.
        if (value == null || (workers && value.equals("0"))) {
            Object initial = context.config().getRootConfiguration().get(option);
            if (initial == null) {
                throw Positions.error(
                        place,
                        "The variable '" + variable.name() + "' has no default. Give a value.");
            }
            settings.put(option.key(), initial.toString());
            return;
        }
        UnaryOperator<String> write =
                workers
                        ? Variable.wholeNumber(1, context.config().get(Variables.MAX_WORKERS))
                        : variable.write();
        try {
            settings.put(option.key(), write.apply(value));
        } catch (IllegalArgumentException invalid) {
            throw cannotSet(place, variable.name(), value, invalid);
        }
    }

    /** A bad value would make every later statement fail, so it is tried out first. */
    private void assignFlinkSetting(AssignmentContext place, String key, String value) {
        for (Variable variable : Variables.all()) {
            if (variable.option().key().equals(key)) {
                assign(place, variable, value);
                return;
            }
        }
        Map<String, ConfigOption<?>> options = new HashMap<>();
        DECLARING_CLASSES.forEach(
                type ->
                        ConfigUtils.getAllConfigOptions(type)
                                .forEach(option -> options.put(option.key(), option)));
        ConfigOption<?> option = options.get(key);
        String suggestion = option == null ? Suggestions.didYouMean(key, options.keySet()) : "";
        if (!suggestion.isEmpty()) {
            warnings.add("The setting '" + key + "' is not known." + suggestion);
        }
        try {
            if (option != null) {
                Configuration.fromMap(Map.of(key, value)).get(option);
            }
        } catch (IllegalArgumentException invalid) {
            throw cannotSet(
                    place, key, value, Objects.requireNonNullElse(invalid.getCause(), invalid));
        }
        settings.put(key, value);
    }

    /** A bare word is a value here, not a column. Null stands for DEFAULT. */
    private @Nullable String text(ExpressionContext value) {
        if (value instanceof PlainContext plain && plain.value() instanceof DefaultValueContext) {
            return null;
        }
        if (value instanceof PlainContext plain && plain.value() instanceof ColumnContext word) {
            return String.join(".", Names.parts(word.qualifiedName()));
        }
        Object constant = LoneExpressions.value(value, context);
        return constant instanceof BigDecimal number
                ? number.toPlainString()
                : String.valueOf(constant);
    }

    private static UserError cannotSet(
            AssignmentContext place, String name, String value, Throwable why) {
        return Positions.error(
                place, "Cannot set '%s' to '%s'. %s".formatted(name, value, why.getMessage()));
    }

    private Answer apply() {
        settings.forEach(context.config()::set);
        return new Answer.Done(0, warnings);
    }

    /** Flink's SQL gateway keeps a setting for the session only if it comes as this class. */
    private final class One extends SetOperation implements Command {
        One(String key, String value) {
            super(key, value);
        }

        @Override
        public Answer run() {
            return apply();
        }
    }

    private final class Several implements Command {
        @Override
        public Answer run() {
            return apply();
        }

        @Override
        public TableResultInternal execute(Context flink) {
            throw new UserError(
                    "Flink's clients take one variable in each SET. Split the statement.");
        }
    }
}
