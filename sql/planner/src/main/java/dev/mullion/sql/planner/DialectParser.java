package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.access.Secrets;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.statement.Statements;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.metadata.FlinkDefaultRelMetadataProvider;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Gives each statement to our grammar or to Flink's parser. */
final class DialectParser implements Parser {
    private static final StackWalker STACK =
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private final PlannerBase planner;
    private final Supplier<Parser> flink;
    private final Views views;
    private final @Nullable BatchStatements batch;

    DialectParser(PlannerBase planner, Supplier<Parser> flink) {
        this(planner, flink, null);
    }

    /**
     * @param batch null if the planner is a batch planner itself
     */
    DialectParser(PlannerBase planner, Supplier<Parser> flink, @Nullable BatchStatements batch) {
        this.batch = batch;
        this.planner = planner;
        this.flink = flink;
        this.views = new Views(planner);
    }

    @Override
    public List<Operation> parse(String sql) {
        // The catalog sends the text of views through this same method, and a view keeps the
        // dialect that it was written in, whatever the session speaks.
        Class<?> caller = STACK.getCallerClass();
        if (caller == CatalogManager.class) {
            return parseView(sql);
        }
        return parseStatement(sql).stream()
                .map(operation -> CatalogKeys.hide(operation, planner.catalogManager()))
                .map(
                        operation ->
                                StockGateway.is(caller) ? StockGateway.adapt(operation) : operation)
                .toList();
    }

    private List<Operation> parseStatement(String sql) {
        // Calcite keeps it for one thread, and a session may have come from another.
        planner.plannerContext()
                .getCluster()
                .setMetadataProvider(FlinkDefaultRelMetadataProvider.INSTANCE());
        Access access = Access.of(planner.catalogManager());
        access.beginStatement();
        if (!DialectOptions.isMullion(planner.getTableConfig())) {
            access.requireAdministrator("use Flink's dialect");
            if (Secrets.isAboutAccounts(sql)) {
                throw new UserError(
                        "Flink's dialect has no accounts. SET 'mullion.dialect' = 'mullion' first.");
            }
            return flink.get().parse(sql);
        }
        StatementContext statement;
        try {
            statement = SqlText.parse(sql);
        } catch (UserError notOurs) {
            if (!Positions.unplaced(notOurs).startsWith("Syntax error")) {
                throw notOurs;
            }
            if (Secrets.isAboutAccounts(sql)) {
                throw Secrets.syntaxError();
            }
            Secrets.refuseQuoting(sql);
            return FlinkStatements.parse(sql, planner, flink.get(), notOurs);
        }
        return List.of(
                Optional.ofNullable(batch)
                        .flatMap(other -> other.convert(statement))
                        .orElseGet(() -> convert(statement)));
    }

    Operation convert(StatementContext statement) {
        return Statements.convert(statement, new PlanningContext(planner, flink.get()));
    }

    List<Operation> parseView(String text) {
        // The catalog knows only the session's parser, but a view must be planned as its reader is.
        Optional<PlannerBase> reader = Optional.ofNullable(batch).flatMap(BatchStatements::active);
        if (reader.isPresent()) {
            return ((DialectParser) reader.get().getParser()).parseView(text);
        }
        if (Views.isOurs(text)) {
            return List.of(views.plan(text));
        }
        Access.of(planner.catalogManager())
                .withinAdministratorsView()
                .requireAdministrator("explain a view in Flink's dialect");
        return flink.get().parse(text);
    }

    @Override
    public UnresolvedIdentifier parseIdentifier(String identifier) {
        return flink.get().parseIdentifier(identifier);
    }

    @Override
    public ResolvedExpression parseSqlExpression(
            String expression, RowType input, @Nullable LogicalType output) {
        return flink.get().parseSqlExpression(expression, input, output);
    }

    @Override
    public String[] getCompletionHints(String statement, int position) {
        return flink.get().getCompletionHints(statement, position);
    }
}
