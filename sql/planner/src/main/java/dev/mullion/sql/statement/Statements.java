package dev.mullion.sql.statement;

import dev.mullion.connector.MullionCatalog;
import dev.mullion.sql.explain.Explain;
import dev.mullion.sql.grammar.MullionParser.AccountContext;
import dev.mullion.sql.grammar.MullionParser.ChangeContext;
import dev.mullion.sql.grammar.MullionParser.ClientContext;
import dev.mullion.sql.grammar.MullionParser.CommitContext;
import dev.mullion.sql.grammar.MullionParser.CreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableLikeContext;
import dev.mullion.sql.grammar.MullionParser.CreateViewContext;
import dev.mullion.sql.grammar.MullionParser.DescribeContext;
import dev.mullion.sql.grammar.MullionParser.DropContext;
import dev.mullion.sql.grammar.MullionParser.DropDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ExplainContext;
import dev.mullion.sql.grammar.MullionParser.InsertStatementContext;
import dev.mullion.sql.grammar.MullionParser.LoadFilesContext;
import dev.mullion.sql.grammar.MullionParser.LockContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.RenameContext;
import dev.mullion.sql.grammar.MullionParser.ReportContext;
import dev.mullion.sql.grammar.MullionParser.RoutineContext;
import dev.mullion.sql.grammar.MullionParser.SchemaContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.ShowColumnsContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowDatabasesContext;
import dev.mullion.sql.grammar.MullionParser.ShowTablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowVariablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowWarningsContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.grammar.MullionParser.TransactionContext;
import dev.mullion.sql.grammar.MullionParser.TruncateContext;
import dev.mullion.sql.grammar.MullionParser.UnsupportedContext;
import dev.mullion.sql.grammar.MullionParser.UseContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.account.AccountStatements;
import dev.mullion.sql.statement.account.Guard;
import dev.mullion.sql.statement.file.Export;
import dev.mullion.sql.statement.report.Describe;
import dev.mullion.sql.statement.report.SchemaReports;
import dev.mullion.sql.statement.report.Show;
import dev.mullion.sql.statement.report.TableReports;
import dev.mullion.sql.statement.schema.PartitionChanges;
import dev.mullion.sql.statement.schema.TableChanges;
import dev.mullion.sql.statement.schema.Tables;
import dev.mullion.sql.statement.schema.ViewStatements;
import dev.mullion.sql.statement.write.Delete;
import dev.mullion.sql.statement.write.Insert;
import dev.mullion.sql.statement.write.RowChange;
import dev.mullion.sql.statement.write.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.Operation;
import org.jspecify.annotations.Nullable;

/** Turns a parsed statement into the operation that runs it. */
public final class Statements extends MullionParserBaseVisitor<Operation> {
    private final PlanningContext context;
    private final CatalogManager catalogs;

    private Statements(PlanningContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    public static Operation convert(StatementContext statement, PlanningContext context) {
        Transactions.checkWritable(statement, context.config());
        if (!(statement instanceof ShowWarningsContext)) {
            Warnings.remember(context.catalogs(), List.of());
        }
        Guard.check(statement, context);
        return Export.of(statement, context)
                .<Operation>map(export -> export)
                .orElseGet(() -> statement.accept(new Statements(context)));
    }

    @Override
    public Operation visitQueryStatement(QueryStatementContext statement) {
        return context.query(statement.query());
    }

    @Override
    public Operation visitInsertStatement(InsertStatementContext statement) {
        return new Insert(statement.insert(), context).operation();
    }

    @Override
    public Command visitExplain(ExplainContext statement) {
        if (statement.format != null
                && !Names.of(statement.format).matches("(?i)tree|traditional")) {
            throw Positions.error(statement.format, "Only FORMAT=TREE is supported.");
        }
        boolean analyze = statement.ANALYZE() != null;
        if (analyze && !context.planner().getFlinkContext().isBatchMode()) {
            throw Positions.error(
                    statement, "EXPLAIN ANALYZE needs batch mode: a stream has no end.");
        }
        Explain explain;
        if (statement.query() != null) {
            explain = new Explain(context.planner(), context.query(statement.query()), null);
        } else if (analyze) {
            throw Positions.error(
                    statement, "EXPLAIN ANALYZE would change the table. Analyze the query alone.");
        } else if (statement.insert() != null) {
            Insert insert = new Insert(statement.insert(), context);
            explain = new Explain(context.planner(), insert.query(), insert.tableName());
        } else {
            RowChange change =
                    statement.delete() != null
                            ? new Delete(statement.delete(), context)
                            : new Update(statement.update(), context);
            explain = new Explain(context.planner(), change.explained(), null);
        }
        return () -> {
            List<@Nullable Object[]> rows = new ArrayList<>();
            (analyze ? explain.analyzed() : explain.estimated())
                    .forEach(line -> rows.add(new Object[] {line}));
            return new Answer.Rows(List.of(Explain.COLUMN), rows);
        };
    }

    @Override
    public Operation visitCreateDatabase(CreateDatabaseContext statement) {
        return Databases.create(statement, catalogs);
    }

    @Override
    public Operation visitDropDatabase(DropDatabaseContext statement) {
        return Databases.drop(statement, catalogs);
    }

    @Override
    public Operation visitUse(UseContext statement) {
        return Databases.use(statement, catalogs);
    }

    @Override
    public Operation visitCreateTable(CreateTableContext statement) {
        return new Tables(context).create(statement);
    }

    @Override
    public Operation visitCreateTableLike(CreateTableLikeContext statement) {
        return new Tables(context).createLike(statement);
    }

    @Override
    public Operation visitCreateView(CreateViewContext statement) {
        Parameters.refuseIn(statement.getStart(), "A view");
        return ViewStatements.create(statement, context);
    }

    @Override
    public Operation visitDrop(DropContext statement) {
        return new Tables(context).drop(statement);
    }

    @Override
    public Operation visitTruncate(TruncateContext statement) {
        Target target = Target.of(statement.qualifiedName(), catalogs);
        if (target.isView()) {
            throw target.error("A view holds no rows to truncate.");
        }
        if (target.stored().isEmpty() && statement.partitionChoice() == null) {
            return context.flinkParser()
                    .parse("TRUNCATE TABLE " + target.id().asSerializableString())
                    .get(0);
        }
        return PartitionChanges.truncate(
                target, PartitionChoice.names(statement.partitionChoice()));
    }

    @Override
    public Operation visitRename(RenameContext statement) {
        return Target.of(statement.from.get(0), catalogs).catalog() instanceof MullionCatalog
                ? new Tables(context).rename(statement)
                : leaveToFlink(statement, context);
    }

    @Override
    public Operation visitSet(SetContext statement) {
        return SetStatement.of(statement, context);
    }

    @Override
    public Operation visitShowDatabases(ShowDatabasesContext statement) {
        return new Show(context).databases(statement);
    }

    @Override
    public Operation visitShowTables(ShowTablesContext statement) {
        return new Show(context).tables(statement);
    }

    @Override
    public Operation visitShowColumns(ShowColumnsContext statement) {
        Target target = Target.of(statement.qualifiedName(), statement.word(), catalogs);
        return new Describe(context, target)
                .columns(statement.FULL() != null, statement.showFilter());
    }

    @Override
    public Operation visitDescribe(DescribeContext statement) {
        Describe describe = new Describe(context, Target.of(statement.qualifiedName(), catalogs));
        return statement.ALL() == null ? describe.table() : describe.indexes();
    }

    @Override
    public Operation visitShowCreate(ShowCreateContext statement) {
        return new Show(context).create(statement);
    }

    @Override
    public Operation visitShowCreateDatabase(ShowCreateDatabaseContext statement) {
        return new Show(context).createDatabase(statement);
    }

    @Override
    public Operation visitShowVariables(ShowVariablesContext statement) {
        return new Show(context).variables(statement);
    }

    @Override
    public Operation visitShowWarnings(ShowWarningsContext statement) {
        return new Show(context).warnings();
    }

    @Override
    public Command visitCommit(CommitContext statement) {
        return Transactions.commit();
    }

    @Override
    public Operation visitTransaction(TransactionContext statement) {
        return Transactions.beginOrRollBack(statement);
    }

    @Override
    public Operation visitClient(ClientContext statement) {
        return statement.clientStatement().accept(new ClientStatements(context));
    }

    /** Dumps wrap their INSERTs in these. */
    @Override
    public Command visitLock(LockContext statement) {
        List<String> warnings =
                statement.LOCK() == null
                        ? List.of()
                        : List.of("No lock is taken: each statement is atomic by itself.");
        return () -> new Answer.Done(0, warnings);
    }

    @Override
    public Operation visitChange(ChangeContext statement) {
        return statement.tableChange().accept(new TableChanges(context));
    }

    @Override
    public Operation visitReport(ReportContext statement) {
        return statement.tableReport().accept(new TableReports(context));
    }

    @Override
    public Operation visitSchema(SchemaContext statement) {
        return statement.schemaReport().accept(new SchemaReports(context));
    }

    @Override
    public Operation visitRoutine(RoutineContext statement) {
        return statement.routineStatement().accept(new RoutineStatements(context));
    }

    @Override
    public Operation visitAccount(AccountContext statement) {
        return statement.accountStatement().accept(new AccountStatements(context));
    }

    @Override
    public Operation visitLoadFiles(LoadFilesContext statement) {
        if (statement.getChild(1).getText().equalsIgnoreCase("module")) {
            return leaveToFlink(statement, context);
        }
        throw Positions.error(
                statement,
                "This LOAD is not supported. Run `mullion load`, LOAD DATA LOCAL, or INSERT INTO ... SELECT * FROM local(\"file_path\" = ...).");
    }

    @Override
    public Operation visitUnsupported(UnsupportedContext statement) {
        throw Positions.error(
                statement,
                SqlText.of(statement.unsupportedStart()).toUpperCase(Locale.ROOT)
                        + " is not supported.");
    }

    public static Operation leaveToFlink(ParserRuleContext statement, PlanningContext context) {
        return context.flinkParser().parse(SqlText.of(statement)).get(0);
    }
}
